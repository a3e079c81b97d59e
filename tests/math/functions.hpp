/// The math functions of both languages, each with its value in long double.
#pragma once

#include <string>
#include <vector>

namespace simgpu::test {

/// What an expression may use. In a kernel, x, y and z are of the type T and n is an int, or vectors of those.
struct Operands {
  long double x = 0, y = 0, z = 0;
  int n = 0;
  bool single = false;  ///< Whether T is float.
};

struct MathFunction {
  /// It may also use `whole`, of the type T, and `count`, an int, as outputs.
  std::string expression;
  /// The error allowed. With 0.5, the result must be correctly rounded.
  double ulp = 0;
  long double (*reference)(const Operands&) = nullptr;
  /// Where the limit holds, if not everywhere.
  bool (*applies)(const Operands&) = nullptr;
  /// Below this, the error is measured as if the result were this large. For functions with zeros far from 0.
  double floor = 0;
};

/// With the limits of the OpenCL 1.2 specification.
std::vector<MathFunction> opencl_functions();
/// OpenCL's `half_` and `native_` functions, which take only floats.
std::vector<MathFunction> opencl_rough_functions();
std::vector<MathFunction> cuda_functions();

}  // namespace simgpu::test
