// The simulator as a test double.
#include <boost/test/unit_test.hpp>
#include <simgpu/boost_test.hpp>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>
#include "support/support.hpp"

BOOST_AUTO_TEST_SUITE(test_double)

namespace sim = simgpu::sim;

namespace {

std::vector<int> tickets_drawn(std::uint64_t seed) {
  auto device = sim::open({.seed = seed});
  simgpu::Buffer<int> next(device, 1, 0);
  simgpu::Buffer<int> tickets(device, 256, 0);
  simgpu::Program::opencl(device,
                          "kernel void draw(global int* n, global int* t) { t[get_global_id(0)] = atomic_inc(n); }")
      .kernel("draw")
      .launch({.global = 256, .local = 32}, next, tickets);
  return tickets.to_vector();
}

}  // namespace

// The fixture opens a fresh `device`, and fails the test on a leak or a finding that nobody caught.
BOOST_FIXTURE_TEST_CASE(a_test_can_expect_a_finding, simgpu::test::SimFixture) {
  simgpu::Buffer<int> cell(device, 1, 0);
  auto kernel = simgpu::Program::opencl(device, "kernel void bump(global int* p) { *p += 1; }").kernel("bump");
  SIMGPU_CHECK_FINDS(device, data_race, kernel.launch(simgpu::grid(2, 1), cell));
}

BOOST_FIXTURE_TEST_CASE(buffers_and_commands_can_be_inspected, simgpu::test::SimFixture) {
  const sim::Controls controls(device);
  auto bytes = simgpu::Buffer<std::uint8_t>::uninitialized(device, 2, {.flags = simgpu::MemoryFlags::read_only});
  BOOST_TEST(bytes.id() == 1U);
  BOOST_TEST(!controls.buffer(1).host_data.has_value());
  bytes.store(std::vector<std::uint8_t>{7, 8});
  const sim::BufferRecord record = controls.buffer(1);
  BOOST_TEST(record.size == 2U);
  BOOST_TEST((record.flags == simgpu::MemoryFlags::read_only));
  BOOST_TEST((record.host_data == std::vector{std::byte{7}, std::byte{8}}));
  BOOST_TEST(std::ranges::count(controls.trace(), sim::Command::Kind::upload, &sim::Command::kind) == 1);
}

BOOST_FIXTURE_TEST_CASE(a_failed_resize_loses_nothing, simgpu::test::SimFixture) {
  simgpu::Buffer<int> data(device, 4, 7);
  sim::Controls(device).fail_allocation({.after = 0});
  BOOST_CHECK_EXCEPTION(data.resize(1000), simgpu::Error,
                        [](const simgpu::Error& error) { return error.code() == simgpu::Errc::out_of_memory; });
  BOOST_TEST(data.to_vector() == std::vector(4, 7), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_profile_enforces_a_real_device_s_limits) {
  auto profile = sim::Profile::named("h100");
  profile.max_group_size = 128;
  auto kernel = simgpu::Program::opencl(sim::open({.profile = profile}), "kernel void k() {}").kernel("k");
  CHECK_FAILS(kernel.launch(simgpu::grid(1, 256)), invalid_launch, "128");
}

BOOST_AUTO_TEST_CASE(the_seed_decides_the_schedule) {
  BOOST_TEST(tickets_drawn(1) == tickets_drawn(1), boost::test_tools::per_element());
  BOOST_TEST((std::set{tickets_drawn(1), tickets_drawn(2), tickets_drawn(3)}.size() == 3U));
}

BOOST_AUTO_TEST_SUITE_END()
