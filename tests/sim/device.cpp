// The simulated device: its settings, its determinism and when its work runs.
#include <cfenv>

#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

constexpr auto overrun = "kernel void k(global int* p) { p[1000] = 1; }";

/// The work-items in the order in which they ran, and then the buffer's address.
std::vector<std::uint64_t> schedule(const sim::Options& options) {
  const Device device = sim::open(options);
  const auto program = Program::opencl(device, R"(kernel void k(global ulong* order) {
    order[atom_inc(order + 64)] = get_global_id(0);
    order[65] = (ulong)order;
  })");
  return run(device, program, {.global = 64, .local = 8}, std::vector<std::uint64_t>(66));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(simulated_device, Simulated)

BOOST_AUTO_TEST_CASE(the_seed_decides_the_order_and_nothing_else_does) {
  BOOST_TEST(std::ranges::is_sorted(schedule({.seed = 0})));
  BOOST_TEST((schedule({.seed = 1}) == schedule({.seed = 1})));
  BOOST_TEST((schedule({.seed = 1}) != schedule({.seed = 2})));
  const Setting seed("SIMGPU_SEED", "2");
  BOOST_TEST((schedule({}) == schedule({.seed = 2})));
}

BOOST_AUTO_TEST_CASE(the_hosts_rounding_mode_changes_no_result) {
  const auto program = Program::opencl(device, "kernel void k(global float* p) { *p += 0x1p-30f; }");
  const Kernel built = program.kernel("k");
  std::fesetround(FE_UPWARD);
  const float sum = run(device, program, {.global = 1}, std::vector{1.F}).front();
  BOOST_TEST(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  BOOST_TEST(sum == 1);
}

BOOST_AUTO_TEST_CASE(work_runs_only_when_something_waits_for_it) {
  const Queue queue = device.make_queue();
  queue.launch(Program::opencl(device, "kernel void k(global int* p) { *p = 1; }").kernel("k"), {.global = 1}, ints);
  BOOST_TEST(ints.to_vector().front() == 0);
  CHECK_FAILS(queue.wait(), fault, "missing-wait");
  BOOST_TEST(ints.to_vector().front() == 1);
}

BOOST_AUTO_TEST_CASE(the_next_wait_throws_a_finding_once) {
  Program::opencl(device, overrun).kernel("k").launch({.global = 1}, ints);
  CHECK_FAILS(ints.to_vector(), fault, "out-of-bounds");
  BOOST_TEST(findings_of(device).empty());
}

BOOST_AUTO_TEST_CASE(memory_is_committed_on_first_use_and_counted) {
  const std::size_t most = device.properties().global_memory_bytes / 4 * 3 / sizeof(long);
  const auto huge = Buffer<long>::uninitialized(device, most);
  BOOST_TEST(findings("kernel void k(global long* p, ulong i) { p[i] = 1; }", {.global = 1}, huge, most - 1).empty());
  CHECK_FAILS(Buffer<long>::uninitialized(device, most), out_of_memory, "in use");
}

BOOST_AUTO_TEST_CASE(bad_settings_are_named) {
  CHECK_FAILS(sim::open({.checks = "bonds"}), invalid_argument, "bonds", "bounds");
  CHECK_FAILS(Device::open("vulkan"), invalid_argument, "vulkan", "sim");
  const Setting seed("SIMGPU_SEED", "-1");
  CHECK_FAILS(sim::open(), invalid_argument, "SIMGPU_SEED", "-1");
  const Setting backend("SIMGPU_BACKEND", "sim:9");
  CHECK_FAILS(Device::open(), unavailable, "SIMGPU_BACKEND");
}

BOOST_AUTO_TEST_CASE(findings_past_the_limit_are_counted) {
  const Setting most("SIMGPU_MAX_FINDINGS", "3");
  const Device own = sim::open();
  const Kernel kernel = Program::opencl(own, "kernel void k(global int* p) { p[1] = 0; }").kernel("k");
  for (int i = 0; i < 5; ++i) kernel.launch({.global = 1}, Buffer<int>::uninitialized(own, 1));
  const std::string said = captured(stderr, [&] { BOOST_TEST(findings_of(own).size() == 3U); });
  BOOST_TEST(said.find("2 more were not kept (SIMGPU_MAX_FINDINGS)") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
