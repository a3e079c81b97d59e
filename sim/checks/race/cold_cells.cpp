#include "checks/race/cold_cells.hpp"

#include <lz4.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr int plane_bytes = ColdCells::block_cells * sizeof(ShadowCell);

}  // namespace

ColdCells::ColdCells(ShadowCell* cells, std::size_t count)
    : cells_(cells), count_(count), uses_(count / block_cells * sizeof(std::uint32_t)) {}

void ColdCells::open(std::size_t block) {
  uses_.as<std::uint32_t>()[block] = 1;
  open_.push_back(block);
  const auto packed = packed_.extract(block);
  for (std::size_t plane = 0; !packed.empty() && plane < packed.mapped().size(); ++plane) {
    const std::vector<char>& own = packed.mapped()[plane];
    const int bytes = LZ4_decompress_safe(own.data(), reinterpret_cast<char*>(differences_.data()),
                                          static_cast<int>(own.size()), plane_bytes);
    require(bytes == plane_bytes, "a packed block has all of its cells");
    const std::span cells = cells_of(block, plane);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < block_cells; ++i) {
      bits += differences_[i];
      if (bits != 0) cells[i] = std::bit_cast<ShadowCell>(bits);  // a page that stays unwritten costs no memory
    }
  }
}

void ColdCells::pack_oldest() {
  for (; open_.size() > most_open; open_.pop_front()) {
    if (uses_.as<std::uint32_t>()[open_.front()] >= block_cells / 4) pack(open_.front());
  }
}

void ColdCells::pack(std::size_t block) {
  uses_.as<std::uint32_t>()[block] = 0;
  differences_.resize(block_cells);
  compressed_.resize(LZ4_COMPRESSBOUND(plane_bytes));
  auto& packed = packed_[block];
  // A cell's last plane counts only if its second says so.
  const bool has_last = std::ranges::any_of(cells_of(block, 1), &ShadowCell::is_shared);
  for (std::size_t plane = 0; plane < (has_last ? planes : planes - 1); ++plane) {
    const std::span cells = cells_of(block, plane);
    std::uint64_t last = 0;
    for (std::size_t i = 0; i < block_cells; ++i) {
      const auto bits = std::bit_cast<std::uint64_t>(cells[i]);
      differences_[i] = bits - std::exchange(last, bits);
    }
    const int bytes = LZ4_compress_default(reinterpret_cast<const char*>(differences_.data()), compressed_.data(),
                                           plane_bytes, static_cast<int>(compressed_.size()));
    packed.emplace_back(compressed_.begin(), compressed_.begin() + bytes);
    give_back(std::as_writable_bytes(cells));
  }
}

}  // namespace simgpu::sim
