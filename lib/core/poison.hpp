/// What the host finds in memory that has no value yet.
#pragma once

#include <bit>
#include <cstddef>
#include <span>

#include <array>
#include <cstdint>
#include <cstring>

namespace simgpu {

/// A NaN as a float and as a double, and no likely integer.
inline constexpr std::uint32_t poison = 0x7ff5a5a5;

/// In each of these, `offset` is that of the first byte in its allocation, where the pattern begins.
inline std::byte poison_at(std::size_t offset) {
  return std::bit_cast<std::array<std::byte, sizeof poison>>(poison)[offset % sizeof poison];
}

inline void fill_with_poison(std::span<std::byte> bytes, std::size_t offset = 0) {
  const std::array pattern{poison_at(offset), poison_at(offset + 1), poison_at(offset + 2), poison_at(offset + 3)};
  const std::size_t whole = bytes.size() / sizeof poison * sizeof poison;
  for (std::size_t i = 0; i < whole; i += sizeof poison) std::memcpy(&bytes[i], pattern.data(), sizeof poison);
  for (std::size_t i = whole; i < bytes.size(); ++i) bytes[i] = poison_at(offset + i);
}

}  // namespace simgpu
