#include "device/mirror.hpp"

#include <fmt/format.h>

#include <bit>

namespace simgpu::sim {
namespace {

constexpr std::uint64_t free_comparisons = 8, bytes_for_a_launch = 64 << 10, bytes_for_a_work_item = 64;
/// Beginning a comparison takes as long as comparing so many.
constexpr std::uint64_t bytes_for_a_look = 8 << 10;

}  // namespace

Mirror::Mirror(Machine& machine, std::byte* array, std::size_t bytes)
    : machine_(machine), array_(array), bytes_(bytes), credit_(free_comparisons * bytes) {
  if (!machine.reports(Finding::Kind::missing_wait) || bytes == 0) return;
  copy_ = std::make_unique<Guard>(ByteRanges(range_on_host(array, {}, {bytes})), Guard::Forbids::nothing, true);
}

void Mirror::outdate(const ByteRanges& bytes, const CommandInfo& command, const Target& buffer) {
  if (!copy_) return;
  if (stale_guard_ && stale_guard_->is_spent()) stale_ = {};
  stale_guard_.reset();
  for (const ByteRanges::Range row : bytes) stale_.assign(row, true);
  words_ = {.start = std::bit_cast<std::uintptr_t>(array_),
            .what = fmt::format("the array behind {}, which {} writes, with no mapping", name_of(buffer),
                                command.description()),
            .subject = "a buffer's array",
            .command = std::make_shared<const CommandInfo>(command)};
  guard_stale_bytes();
}

void Mirror::update(std::size_t offset, backend::Pitches pitches, const backend::Box& box) {
  if (!copy_) return;
  if (stale_guard_ && stale_guard_->is_spent()) stale_ = {};
  stale_guard_.reset();
  for (const ByteRanges::Range row : ByteRanges(offset, pitches, box)) {
    stale_.erase(row);
    changed_.erase(row);
  }
  copy_->accept(range_on_host(array_ + offset, pitches, box));
  guard_stale_bytes();
}

void Mirror::guard_stale_bytes() {
  ByteRanges addresses;
  stale_.any_in({0, bytes_}, [&](ByteRanges::Range bytes, bool /*is_stale*/) {
    addresses.append({words_.start + bytes.begin, words_.start + bytes.end});
    return false;
  });
  if (addresses.empty()) return;
  stale_guard_ = std::make_unique<Guard>(std::move(addresses), Guard::Forbids::reads, false,
                                         ForbiddenBytes(words_).listener(machine_));
}

void Mirror::find_changes(ByteRanges::Range bytes) {
  const auto start = std::bit_cast<std::uintptr_t>(array_);
  for (const auto [begin, end] : copy_->verify({start + bytes.begin, start + bytes.end}))
    changed_.assign({begin - start, end - start}, true);
}

bool Mirror::may_have_changed(std::size_t work_items) {
  if (!copy_) return false;
  credit_ += bytes_for_a_launch + bytes_for_a_work_item * work_items;
  has_looked_ = credit_ >= bytes_;
  if (!has_looked_) return true;
  credit_ -= bytes_;
  find_changes({0, bytes_});
  return !changed_.hull().empty();
}

std::optional<ByteRanges::Range> Mirror::first_change_read(const Touched& touched) {
  if (!copy_) return std::nullopt;
  std::optional<ByteRanges::Range> first;
  for (const AccessKind kind : {AccessKind::read, AccessKind::update, AccessKind::write}) {
    const ByteRanges& all = of_kind(touched, kind);
    const bool is_dense = all.hull().end - all.hull().begin < all.size() * bytes_for_a_look;
    if (!has_looked_ && is_dense) find_changes(all.hull());
    for (const ByteRanges::Range bytes : all) {
      if (!has_looked_ && !is_dense) find_changes(bytes);
      changed_.any_in(bytes, [&](ByteRanges::Range changed, bool /*is_changed*/) {
        if (!first && kind != AccessKind::write) first = changed;
        return true;
      });
      changed_.erase(bytes);
    }
  }
  return first;
}

void Mirror::release() {
  stale_guard_.reset();
  copy_.reset();
}

}  // namespace simgpu::sim
