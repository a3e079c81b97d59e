#pragma once

#include <simgpu/export.hpp>

#include <cstdint>

namespace simgpu {

/// An IEEE 754 number of 16 bits, for buffers and arguments. Arithmetic on it is that of `float`.
///
/// `_Float16`, `Eigen::half` and CUDA's `__half` serve just as well.
class SIMGPU_API half {
 public:
  half() = default;
  /// Rounds to the nearest, and a tie to even.
  half(double value);
  operator float() const noexcept;

 private:
  std::uint16_t bits_ = 0;
};

}  // namespace simgpu
