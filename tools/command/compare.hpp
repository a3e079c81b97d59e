#pragma once

#include <cstdint>
#include <string>

#include "array.hpp"

namespace simgpu::command {

/// How one buffer differs between the simulator and another device or seed. NaNs are all equal.
struct Difference {
  std::size_t argument = 0;
  std::size_t elements = 0;
  std::size_t count = 0;  ///< Of the elements that differ.
  std::size_t first = 0;
  std::size_t worst = 0;
  /// At `worst`: how many values of the type apart they are, or the most that there is if only one is a NaN.
  std::uint64_t ulp = 0;
  std::string simulated{}, other{};
  bool is_real = false;
};

/// A complex number counts as two reals.
Difference compare(std::size_t argument, const Array& simulated, const Array& other);

}  // namespace simgpu::command
