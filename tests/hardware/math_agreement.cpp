// The math functions on the simulator against the GPU, on over a million inputs each.
#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "math/evaluation.hpp"
#include "support/support.hpp"

namespace simgpu::test {
namespace {

using Reals = std::tuple<float, double>;

constexpr std::size_t input_count = 48 * 21846;

struct Distance {
  double ulp = 0;
  std::size_t differing = 0;
  std::string example;
};

/// Of each function. With `everywhere`, also where its accuracy is not promised, and with no allowance near zeros.
template <class T>
std::vector<Distance> distances(Form form, const std::vector<MathFunction>& functions, bool everywhere) {
  const MathInputs<T> inputs(input_count);
  const MathProgram<T> simulated(sim::open(), form, functions, inputs);
  const MathProgram<T> real(Device::open(), form, functions, inputs);
  std::vector<Distance> all(functions.size());
  for (std::size_t f = 0; f < functions.size(); ++f) {
    const std::vector<T> ours = simulated.evaluate(f);
    const std::vector<T> theirs = real.evaluate(f);
    for (std::size_t i = 0; i < input_count; ++i) {
      if (ours[i] == theirs[i] && ours[i] != 0) continue;
      if (!everywhere && functions[f].applies != nullptr && !functions[f].applies(inputs[i])) continue;
      const double error = ulp_error(theirs[i], ours[i], everywhere ? 0 : functions[f].floor);
      all[f].differing += error != 0 ? 1 : 0;
      if (error <= all[f].ulp) continue;
      all[f].ulp = error;
      all[f].example = fmt::format("x = {}, y = {}, z = {}, n = {}: {} on the simulator, {} on the GPU", inputs.x[i],
                                   inputs.y[i], inputs.z[i], inputs.n[i], ours[i], theirs[i]);
    }
  }
  return all;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(math_agreement)

BOOST_AUTO_TEST_CASE_TEMPLATE(opencl_c_gives_the_same_bits, T, Reals) {
  std::vector<MathFunction> functions = opencl_functions();
  for (const MathFunction& function : opencl_rough_functions()) {
    if (sizeof(T) == 4 && !function.expression.starts_with("native_")) functions.push_back(function);
  }
  for (const char* expression : {"(T)nan((uint)n)", "mix(x, y, z)", "smoothstep(x, y, z)", "clamp(x, y, z)",
                                 "min(x, y)", "max(x, y)", "x * y + z", "dot((T4)(x, y, z, x), (T4)(y, z, x, x))",
                                 "length((T4)(x, y, z, 1))", "distance((T4)(x, y, z, 1), (T4)y)",
                                 "normalize((T4)(x, y, z, 1)).y", "cross((T4)(x, y, z, 0), (T4)(z, x, y, 0)).z"}) {
    functions.push_back({expression});
  }
  const std::vector<Distance> all = distances<T>(Form::opencl, functions, true);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    BOOST_TEST(all[f].differing == 0U,
               functions[f].expression << " differs on " << all[f].differing << " inputs; " << all[f].example);
  }
  fmt::print("{} expressions of {} bytes compared on {} inputs each\n", functions.size(), sizeof(T), input_count);
}

// Prints the table of docs/hardware.md.
BOOST_AUTO_TEST_CASE(cuda_cxx_is_close_to_nvidias_library) {
  const std::vector<MathFunction> functions = cuda_functions();
  const std::vector<Distance> singles = distances<float>(Form::cuda, functions, false);
  const std::vector<Distance> doubles = distances<double>(Form::cuda, functions, false);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    fmt::print("| `{}` | {:.0f} | {:.0f} |\n", functions[f].expression, std::ceil(singles[f].ulp),
               std::ceil(doubles[f].ulp));
    // What both get exactly or correctly rounded is the same. NVIDIA's bounds for the rest are at most 12 ULP.
    const double limit = functions[f].ulp < 1 ? 0 : functions[f].ulp + 12;
    if (functions[f].floor != 0) continue;  // near their zeros, NVIDIA promises only an absolute error
    BOOST_TEST(singles[f].ulp <= limit, functions[f].expression << " at " << singles[f].example);
    BOOST_TEST(doubles[f].ulp <= limit, functions[f].expression << " at " << doubles[f].example);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
