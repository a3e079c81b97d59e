/// The addresses that checked kernels see.
///
/// Each buffer or array has a slot of addresses to itself and lies well inside it, so that an overrun in either
/// direction lands in nothing, and an address alone tells whose it is.
///
/// Programs keep tags above a pointer's 47 bits, so the slots are among the host's own addresses, in a range that Linux
/// and the sanitizers leave alone. That range is too small for millions of slots of the largest size. So it is cut into
/// arenas, each with slots of one size, and each with room for 256 GiB of the allocations that need that size. Within
/// an arena, slot n is at n times the golden ratio around a circle, so that the first ones are as far apart as can be.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace simgpu::sim {

inline constexpr std::uint64_t first_virtual_address = std::uint64_t{3} << 44;

struct Arena {
  static constexpr unsigned shift = 42;

  constexpr Arena(unsigned bits_of_a_slot, std::size_t first)
      : slot_shift(bits_of_a_slot), first_slot(first), step(0x9e3779b97f4a7c15 >> (64 - shift + slot_shift) | 1) {
    // Newton's iteration doubles the bits of the inverse that are right.
    for (int round = 0; round < 5; ++round) inverse_step *= 2 - step * inverse_step;
  }

  [[nodiscard]] constexpr std::size_t slots() const { return std::size_t{1} << (shift - slot_shift); }
  [[nodiscard]] constexpr std::size_t end_slot() const { return first_slot + slots(); }
  [[nodiscard]] constexpr std::uint64_t slot_bytes() const { return std::uint64_t{1} << slot_shift; }
  [[nodiscard]] constexpr std::uint64_t most_bytes() const { return slot_bytes() / 2; }

  unsigned slot_shift;
  std::size_t first_slot;
  std::uint64_t step, inverse_step = 1;
};

/// The first is for the running launch's local and private arrays, and the rest for allocations, by size.
inline constexpr auto arenas = [] {
  std::size_t next = 0;
  const auto arena = [&](unsigned slot_shift) {
    const Arena made(slot_shift, next);
    next = made.end_slot();
    return made;
  };
  return std::array{arena(26), arena(21), arena(24), arena(27), arena(30), arena(33), arena(36), arena(39)};
}();

inline constexpr std::size_t slot_count = arenas.back().end_slot();
/// An index outside a viewer leads to this one, once it has been reported. Slot 0 stays empty too.
inline constexpr std::size_t reported_slot = 1;
inline constexpr std::size_t first_launch_slot = 2, first_allocation_slot = arenas.front().end_slot();

constexpr std::size_t arena_of(std::size_t slot) {
  std::size_t index = 0;
  while (slot >= arenas[index].end_slot()) ++index;
  return index;
}

/// 0 for any address outside the arenas, such as null and the host's own.
constexpr std::size_t virtual_slot_of(std::uint64_t address) {
  const std::uint64_t index = (address - first_virtual_address) >> Arena::shift;
  if (index >= arenas.size()) return 0;
  const Arena& arena = arenas[index];
  return arena.first_slot + ((address >> arena.slot_shift) * arena.inverse_step & (arena.slots() - 1));
}

/// A quarter of the way into the slot, but staggered, so that no round index leads from one allocation to another.
constexpr std::uint64_t base_of(std::size_t slot) {
  constexpr std::uint64_t page = 4096;
  const std::size_t index = arena_of(slot);
  const Arena& arena = arenas[index];
  const std::uint64_t place = (slot - arena.first_slot) * arena.step & (arena.slots() - 1);
  const std::uint64_t stagger = (slot * slot * 2654435761U % 4093) << (arena.slot_shift - 15) & -page;
  return first_virtual_address + (index << Arena::shift) + place * arena.slot_bytes() + arena.slot_bytes() / 4 +
         stagger;
}

static_assert(virtual_slot_of(base_of(first_launch_slot)) == first_launch_slot);
static_assert(virtual_slot_of(base_of(slot_count - 1) + arenas.back().most_bytes()) == slot_count - 1);
static_assert(first_virtual_address + (arenas.size() << Arena::shift) <= std::uint64_t{1} << 47);

}  // namespace simgpu::sim
