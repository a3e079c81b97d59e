#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "abi/shadow_cell.hpp"
#include "memory/pages.hpp"

namespace simgpu::sim {

/// Keeps the race shadow of a large allocation small, by packing the blocks of cells that the launch has moved past.
///
/// Neighbouring cells mostly differ by one work-item or one tick, so their differences compress to almost nothing. A
/// block is open from its first use until a fixed number of others have been opened. It is then packed and its pages
/// are given back, but only if it was used often enough to pay for that. Any other stays as it is, so scattered
/// accesses lose no time.
class ColdCells {
 public:
  static constexpr std::size_t block_cells = 1 << 14, most_open = 64;

  /// `cells` has the three planes of a `RaceShadow`, each of `count`, which is a multiple of `block_cells`.
  ColdCells(ShadowCell* cells, std::size_t count);

  /// Counts a use of the cell, unless its block must be opened first.
  [[nodiscard]] bool try_use(std::size_t cell) {
    std::uint32_t& uses = uses_.as<std::uint32_t>()[cell / block_cells];
    if (uses == 0) return false;
    return ++uses != 0;
  }
  void use(std::size_t cell) {
    if (!try_use(cell)) open(cell / block_cells);
  }
  /// Nothing may still mean to touch a cell that it has used before.
  void pack_oldest();

 private:
  static constexpr std::size_t planes = 3;

  [[nodiscard]] std::span<ShadowCell> cells_of(std::size_t block, std::size_t plane) const {
    return {cells_ + plane * count_ + block * block_cells, block_cells};
  }
  void open(std::size_t block);
  void pack(std::size_t block);

  ShadowCell* cells_;
  std::size_t count_;
  Pages uses_;  // of each block since it was opened, or 0
  std::deque<std::size_t> open_;
  std::unordered_map<std::size_t, std::vector<std::vector<char>>> packed_;  // by block, and then by plane
  std::vector<std::uint64_t> differences_;
  std::vector<char> compressed_;
};

}  // namespace simgpu::sim
