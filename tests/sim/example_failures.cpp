// Each allocation and command of the examples fails in turn. `for_each_failure` throws for a leak or a finding.
#include <simgpu/algorithms.hpp>
#include <simgpu/eigen.hpp>

#include <Eigen/SparseCholesky>

#include <iostream>

#include "support/support.hpp"

// Their headers are in already, so each example's own names land in its namespace.
namespace example::gradients {
#include "../../examples/conjugate_gradient.cpp"
}
namespace example::heat {
#include "../../examples/heat.cpp"
}
namespace example::saxpy {
#include "../../examples/saxpy.cpp"
}

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(example_failures)

BOOST_AUTO_TEST_CASE(saxpy_leaks_nothing) {
  const auto points = sim::for_each_failure(
      [](const Device& device) { BOOST_TEST(example::saxpy::saxpy_on(device) == (std::vector{12.F, 14.F, 16.F})); });
  BOOST_TEST(points >= 7U);
}

BOOST_AUTO_TEST_CASE(heat_leaks_nothing) {
  using namespace example::heat;
  const Eigen::MatrixXf start = Eigen::MatrixXf::Identity(height + 2, width + 2);
  const auto points = sim::for_each_failure(
      [&](const Device& device) { BOOST_TEST(solve_on(device, start).isApprox(solve_with_eigen(start))); },
      {.checks = "bounds"});
  BOOST_TEST(points > unsigned{steps});
}

BOOST_AUTO_TEST_CASE(conjugate_gradients_leak_nothing_and_keep_their_input) {
  using namespace example::gradients;
  const Eigen::VectorXf b = Eigen::VectorXf::LinSpaced(4, -1, 2.5F);
  const auto points = sim::for_each_failure([&](const Device& device) {
    const auto matrix = from_eigen(device, laplacian(2));
    const auto input = from_eigen(device, b);
    try {
      static_cast<void>(solve(matrix, input));
    } catch (const Error&) {
      BOOST_TEST(to_eigen(input) == b);
      throw;
    }
  });
  BOOST_TEST(points > 40U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
