// Turning checks off, and suppressing findings.
#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

using Kinds = std::vector<Finding::Kind>;

Kinds kinds_with(const sim::Options& options) {
  const Device device = sim::open(options);
  Program::opencl(device, R"(kernel void faulty(global int* p) {
    p[0] = get_global_id(0);
    p[9] = 1;
    int x; if (x) p[1] = 1;
  })",
                  {.name = "kernels/faulty.cl"})
      .kernel("faulty")
      .launch({.global = 2}, Buffer<int>(device, 2, 0));
  Kinds kinds;
  for (const Finding& finding : findings_of(device)) kinds.push_back(finding.kind);
  std::ranges::sort(kinds);
  return kinds;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(selection)

BOOST_AUTO_TEST_CASE(each_check_can_be_turned_off) {
  BOOST_TEST(kinds_with({.checks = "all"}) == (Kinds{out_of_bounds, uninitialized, data_race}), per_element());
  BOOST_TEST(kinds_with({.checks = "all,-race"}) == (Kinds{out_of_bounds, uninitialized}), per_element());
  BOOST_TEST(kinds_with({.checks = "race, sync"}) == (Kinds{data_race}), per_element());
  const Setting checks("SIMGPU_CHECKS", "bounds");
  BOOST_TEST(kinds_with({}) == (Kinds{out_of_bounds}), per_element());
  CHECK_FAILS(sim::open({.checks = "-race"}), invalid_argument, "all,-race");
  CHECK_FAILS(sim::open({.checks = "uniform-writes"}), invalid_argument, "without race");
}

BOOST_AUTO_TEST_CASE(a_defect_that_ends_its_launch_cannot_be_hidden) {
  for (const char* source : {"__global__ void k(long a, int* p) { *p = ((int (*)())a)(); }",
                             "__device__ int deeper(int n) { return 1 + deeper(n + 1); }\n"
                             "__global__ void k(long a, int* p) { *p = deeper(a); }"}) {
    for (const auto& options :
         {sim::Options{.checks = "race"}, sim::Options{.checks = "all", .suppress = {"kernel=k"}}}) {
      const Device device = sim::open(options);
      Program::cuda(device, source).kernel("k").launch(grid(1, 1), 8L, Buffer<int>(device, 1, 0));
      const std::vector<Finding> found = findings_of(device);
      BOOST_TEST((found.size() == 1 && found.front().kind == out_of_bounds), source);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_finding_is_hidden_by_a_rule_whose_parts_all_match) {
  const auto left_by = [](const std::string& rules) { return kinds_with({.checks = "all", .suppress = {rules}}); };
  BOOST_TEST(left_by("kind=data-race; file=faulty.cl, line=3") == (Kinds{uninitialized}), per_element());
  BOOST_TEST(left_by("\xEF\xBB\xBF# known\rkernel=fau* # all of it\r\n").empty());
  BOOST_TEST(left_by("kernel=other\nfile=*.cu\nkind=data-race,line=3\nfile=ulty.cl").size() == 3U);
  const Setting rules("SIMGPU_SUPPRESS", "kind=uninitialized");
  BOOST_TEST(left_by("line=2") == (Kinds{out_of_bounds}), per_element());
}

BOOST_AUTO_TEST_CASE(a_bad_rule_is_named) {
  CHECK_FAILS(sim::open({.suppress = {"kind=race"}}), invalid_argument, "kind=race", "data-race");
  CHECK_FAILS(sim::open({.suppress = {"kind=hang"}}), invalid_argument, "must be one of");
  CHECK_FAILS(sim::open({.suppress = {"line=x"}}), invalid_argument, "number");
  for (const char* rule : {"blur.cl", "files", "kind=", "colour=red"})
    CHECK_FAILS(sim::open({.suppress = {rule}}), invalid_argument, "each part");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
