#pragma once

#include <cstddef>
#include <vector>

namespace simgpu::command {

/// An element's type as NumPy spells it.
struct NumberType {
  char kind = 'u';  ///< 'i', 'u', 'f', 'b' for a bool or 'c' for a complex number.
  std::size_t size = 1;
};

/// Numbers on the host, little-endian and in C order.
struct Array {
  NumberType type;
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;
};

}  // namespace simgpu::command
