#pragma once

#include <cstddef>
#include <span>

namespace simgpu::sim {

/// Tells by their values which bytes the host has left unwritten, in memory that it got full of poison.
///
/// Data may look like poison, so doubt goes to the program. One in 2^32 random words has that value, so a lone one does
/// not count in a large allocation. And a `char` of 0xa5 leaves a word as it was if padding follows, so only the top
/// byte counts, unless the word lies well within a run or the program reads it as one number.
class PoisonedWords {
 public:
  explicit PoisonedWords(std::span<const std::byte> allocation) : bytes_(allocation) {}

  /// The offset of the first that has a byte from `begin` up to `end`, or `end`. It looks at no other aligned 8 bytes.
  [[nodiscard]] std::size_t find(std::size_t begin, std::size_t end) const;
  /// Makes the allocation's `shadow` show the unwritten ones among these bytes, as `Definedness` has it.
  void mark(std::byte* shadow, std::size_t begin, std::size_t end, bool are_numbers) const;

 private:
  [[nodiscard]] bool is_poison(std::size_t word) const;
  [[nodiscard]] bool counts(std::size_t word) const;

  std::span<const std::byte> bytes_;
};

}  // namespace simgpu::sim
