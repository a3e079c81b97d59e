// The helpers of boost_test.hpp and compare.hpp. tests/command/test_adoption.py sees a fixture fail a test.
#include <simgpu/boost_test.hpp>

#include <set>

#include "support/support.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(test_helpers, SimFixture)

BOOST_AUTO_TEST_CASE(differences_come_with_their_coordinates) {
  const Buffer2D<float> cells(device, {2, 3}, 1.F);
  std::vector expected(6, 1.F);
  expected[5] = std::nextafter(std::nextafter(1.F, 2.F), 2.F);
  BOOST_TEST(close(cells, expected, {.ulp = 2}));
  BOOST_TEST(close(cells, expected, {.relative = 1e-6}));
  BOOST_TEST(close(cells, expected, {.absolute = 1e-6}));
  BOOST_TEST(!close(cells, expected, {.ulp = 1}));
  BOOST_TEST(compare(cells, expected).report == "1 of 6 cells differ\n  row 1, column 2: 1, not 1.00000024 (2 ULP)");
  BOOST_TEST(compare(cells, Buffer2D<float>(device, {3, 2}, 1.F)).report == "the extent is 2x3, not 3x2");
  BOOST_TEST(compare(cells, std::vector{1.F}).report == "there are 6 cells, not 1");
  const Comparison many = compare(Buffer3D<std::int8_t>(device, {3, 2, 2}, 1), std::vector<std::int8_t>(12));
  BOOST_TEST(many.differences == 12U);
  BOOST_TEST(many.report.find("slice 1, row 1, column 1: 1, not 0\n  the worst") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(special_values_agree_only_with_their_like) {
  using Limits = std::numeric_limits<double>;
  const auto agree = [](double a, double b, Tolerance tolerance) {
    return static_cast<bool>(compare(std::array{a}, std::array{b}, tolerance));
  };
  BOOST_TEST((agree(0., -0., {}) && agree(Limits::quiet_NaN(), -Limits::quiet_NaN(), {})));
  BOOST_TEST(!agree(Limits::quiet_NaN(), 1, {.ulp = UINT64_MAX}));
  BOOST_TEST(!agree(Limits::max(), Limits::infinity(), {.ulp = 1, .relative = 1}));
  BOOST_TEST((agree(Limits::denorm_min(), -Limits::denorm_min(), {.ulp = 2}) &&
              !agree(Limits::max(), Limits::lowest(), {.ulp = 1000})));
  BOOST_TEST(!compare(std::array{std::complex(1., 2.)}, std::array{std::complex(1., 3.)}));
}

BOOST_AUTO_TEST_CASE(a_body_runs_under_each_seed) {
  std::set<int> winners;
  for_each_seed(8, [&](const Device& own) {
    const auto program =
        Program::opencl(own, "kernel void k(global int* p) { atomic_cmpxchg(p, -1, get_global_id(0)); }");
    winners.insert(run(own, program, grid(8, 32), std::vector{-1}).front());
  });
  BOOST_TEST(winners.size() > 4U);
}

BOOST_AUTO_TEST_CASE(another_finding_or_none_does_not_pass_for_the_expected_one) {
  const Kernel kernel = Program::opencl(device, "kernel void k(global int* p) { *p = 1; }").kernel("k");
  auto none = finds(device, Finding::Kind::data_race, [] {});
  BOOST_TEST((!none && none.message().str() == "nothing was found"));
  auto other = finds(device, Finding::Kind::data_race, [&] { kernel.launch({.global = 1}, nullptr); });
  BOOST_TEST((!other && other.message().str().find("out-of-bounds") != std::string::npos));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
