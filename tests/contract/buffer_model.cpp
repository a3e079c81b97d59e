#include "support/buffer_model.hpp"

#include <random>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

template <class T, std::size_t Rank>
void run_trials() {
  const Device device = Device::open();
  const Kernel kernel = Program::opencl(device, model_kernel).kernel("set");
  for (unsigned seed = 0; seed < 6; ++seed) {
    Trial<T, Rank> trial(std::mt19937(seed), {device, device, device, Location::host(), sim::open()}, kernel);
    for (int step = 0; step < 200; ++step) {
      BOOST_TEST_CHECKPOINT("seed " << seed << ", step " << step);
      if (device.backend() == Backend::sim && seed % 2 != 0) {
        trial.step_with_failure(sim::Controls(device));
      } else {
        trial.step();
      }
    }
  }
  BOOST_TEST(findings_of(device).empty());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(buffer_model)

BOOST_AUTO_TEST_CASE(in_one_dimension) { run_trials<std::uint16_t, 1>(); }
BOOST_AUTO_TEST_CASE(in_two_dimensions) { run_trials<float, 2>(); }
BOOST_AUTO_TEST_CASE(in_three_dimensions) { run_trials<Wide, 3>(); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
