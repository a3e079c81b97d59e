#pragma once

#include <cstddef>

namespace simgpu {

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

}  // namespace simgpu
