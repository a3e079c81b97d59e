// Every math function against long double, with subnormals, infinities and the signs of zeros.
#include <fmt/format.h>

#include <cstdlib>
#include <tuple>

#include "math/evaluation.hpp"
#include "support/support.hpp"

namespace simgpu::test {
namespace {

using Reals = std::tuple<float, double>;

std::size_t input_count() {
  const char* wanted = std::getenv("SIMGPU_TEST_MATH_INPUTS");
  return (wanted != nullptr ? std::stoul(wanted) : 48000) / 48 * 48;
}

template <class T>
void check_accuracy(Form form, const std::vector<MathFunction>& functions) {
  const MathInputs<T> inputs(input_count());
  const MathProgram<T> program(sim::open(), form, functions, inputs);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    const MathFunction& function = functions[f];
    const std::vector<T> results = program.evaluate(f);
    double worst = -1;
    std::size_t at = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (function.applies != nullptr && !function.applies(inputs[i])) continue;
      const double error = ulp_error(results[i], function.reference(inputs[i]), function.floor);
      if (error > worst) std::tie(worst, at) = std::pair(error, i);
    }
    BOOST_TEST((worst >= 0 && worst <= function.ulp),
               fmt::format("{} is {:.4g} ULP off at x = {}, y = {}, z = {}, n = {}: {} for {}", function.expression,
                           worst, inputs.x[at], inputs.y[at], inputs.z[at], inputs.n[at], results[at],
                           static_cast<double>(function.reference(inputs[at]))));
  }
}

template <class T>
void check_vectors(const std::vector<MathFunction>& functions) {
  const Device device = sim::open();
  const MathInputs<T> inputs(4800);
  const MathProgram<T> scalars(device, Form::opencl, functions, inputs);
  const MathProgram<T> vectors(device, sizeof(T) == 4 ? Form::opencl_3 : Form::opencl_4, functions, inputs);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    const auto is_same = [](T a, T b) { return ulp_error(a, b) == 0; };
    BOOST_TEST(std::ranges::equal(scalars.evaluate(f), vectors.evaluate(f), is_same), functions[f].expression);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(accuracy)

BOOST_AUTO_TEST_CASE_TEMPLATE(opencl_functions_keep_their_limits, T, Reals) {
  check_accuracy<T>(Form::opencl, opencl_functions());
}

BOOST_AUTO_TEST_CASE(rough_functions_keep_their_limits) {
  check_accuracy<float>(Form::opencl, opencl_rough_functions());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(cuda_functions_keep_their_limits, T, Reals) {
  check_accuracy<T>(Form::cuda, cuda_functions());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(each_lane_of_a_vector_is_the_scalar_result, T, Reals) {
  check_vectors<T>(opencl_functions());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
