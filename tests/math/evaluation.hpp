/// Runs math functions on a device, over inputs that reach their hard cases.
#pragma once

#include <simgpu/simgpu.hpp>

#include <cstdint>
#include <vector>

#include "math/functions.hpp"

namespace simgpu::test {

template <class T>
struct MathInputs {
  /// Every pair of special values, and then seeded numbers up to `count`, which must be a multiple of 48.
  explicit MathInputs(std::size_t count);

  [[nodiscard]] Operands operator[](std::size_t i) const { return {x[i], y[i], z[i], n[i], sizeof(T) == 4}; }

  std::vector<T> x, y, z;
  std::vector<int> n;
};

/// The language and the vector width that an expression is compiled for.
enum class Form : std::uint8_t { cuda = 0, opencl = 1, opencl_3 = 3, opencl_4 = 4 };

template <class T>
class MathProgram {
 public:
  MathProgram(const Device& device, Form form, const std::vector<MathFunction>& functions, const MathInputs<T>& inputs);

  /// The results of the function with that index.
  [[nodiscard]] std::vector<T> evaluate(std::size_t function) const;

 private:
  Program program_;
  std::size_t items_;
  Buffer<T> x_, y_, z_;
  Buffer<int> n_;
  Buffer<T> results_;
};

/// The error in units of the last place. It is infinite for a zero of the wrong sign, and for a NaN or an infinity
/// on one side only.
template <class T>
double ulp_error(T result, long double reference, double floor = 0);

}  // namespace simgpu::test
