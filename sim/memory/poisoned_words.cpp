#include "memory/poisoned_words.hpp"

#include <algorithm>
#include <cstring>

#include "core/poison.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t poison_bytes = sizeof poison;

}  // namespace

bool PoisonedWords::is_poison(std::size_t word) const {
  return word < bytes_.size() / poison_bytes && std::memcmp(&bytes_[word * poison_bytes], &poison, poison_bytes) == 0;
}

bool PoisonedWords::counts(std::size_t word) const {
  constexpr std::size_t large_allocation = 1 << 20;
  return is_poison(word) &&
         (bytes_.size() <= large_allocation || word + 1 == bytes_.size() / poison_bytes || is_poison(word ^ 1));
}

std::size_t PoisonedWords::find(std::size_t begin, std::size_t end) const {
  for (std::size_t word = begin / poison_bytes; word * poison_bytes < end; ++word) {
    if (counts(word)) return word * poison_bytes;
  }
  return end;
}

void PoisonedWords::mark(std::byte* shadow, std::size_t begin, std::size_t end, bool are_numbers) const {
  for (std::size_t word = begin / poison_bytes; word * poison_bytes < end; ++word) {
    const std::size_t start = word * poison_bytes;
    std::size_t first_unwritten = start + poison_bytes;
    if (counts(word))
      first_unwritten = are_numbers || (is_poison(word - 1) && is_poison(word - 2)) ? start : first_unwritten - 1;
    for (std::size_t i = std::max(begin, start); i < std::min(end, start + poison_bytes); ++i) {
      const auto bits = static_cast<std::byte>(i < first_unwritten ? 0 : 0xff);
      if (shadow[i] != bits) shadow[i] = bits;  // a page that stays unwritten costs no memory
    }
  }
}

}  // namespace simgpu::sim
