#pragma once

#include <cstddef>

namespace simgpu {

/// The quotient, rounded up.
constexpr std::size_t parts_of(std::size_t count, std::size_t each) {
  return count / each + (count % each != 0 ? 1 : 0);
}

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) { return parts_of(size, multiple) * multiple; }

}  // namespace simgpu
