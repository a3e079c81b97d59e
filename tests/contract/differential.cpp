// Seeded kernels must give the same bits on the default device as on a simulator with another schedule and no checks.
#include <array>
#include <random>

#include "support/kernel_generator.hpp"
#include "support/support.hpp"

namespace simgpu::test {
namespace {

void compare_backends(bool cuda, unsigned seeds) {
  const std::array devices{Device::open(), sim::open({.seed = 5, .checks = "none"})};
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const std::string source = generate_kernel(seed, {.is_cuda = cuda});
    std::mt19937 random(seed);
    const auto inputs =
        tabulate(generated_words * generated_items, [&](int) { return static_cast<unsigned>(random()); });
    const auto result_on = [&](const Device& device) {
      return run(device, (cuda ? Program::cuda : Program::opencl)(device, source, {}),
                 {.global = generated_items, .local = generated_group}, inputs);
    };
    const auto result = result_on(devices[0]);
    BOOST_TEST((result != inputs && result == result_on(devices[1])), "seed " << seed << ":\n" << source);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(differential)

BOOST_AUTO_TEST_CASE(generated_opencl_kernels_agree) { compare_backends(false, 20); }

BOOST_AUTO_TEST_CASE(generated_cuda_kernels_agree, *boost::unit_test::precondition(runs_cuda)) {
  compare_backends(true, 10);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
