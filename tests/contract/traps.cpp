// Calls that would go wrong silently, and their lawful neighbours.
#include <simgpu/boost_test.hpp>
#include <simgpu/eigen.hpp>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

struct Mass {
  std::array<float, 2> position;
  float mass;
};

struct Moving {
  Eigen::Vector3f position, velocity;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(library_traps, DeviceFixture)

BOOST_AUTO_TEST_CASE(assign_gives_a_buffer_a_ranges_size_and_keeps_the_rest) {
  Buffer<int> member(device, 0, 0, {.label = "contacts"});
  member.assign(std::vector{4, 5, 6});
  BOOST_TEST(close(member, std::vector{4, 5, 6}));
  member.assign(member.view(1));
  BOOST_TEST(close(member, std::vector{5, 6}));
  member.assign(3, 9);
  BOOST_TEST(close(member, std::vector{9, 9, 9}));
  BOOST_TEST(member.label() == "contacts");

  Buffer<int> hidden(device, 1, 0, {.label = "hidden", .flags = MemoryFlags::host_read_only});
  CHECK_FAILS(hidden.assign(std::vector{1, 2}), invalid_argument, "cannot write");
  BOOST_TEST(hidden.size() == 1U);
  hidden = member.view();
  BOOST_TEST(close(hidden, member));
  BOOST_TEST((std::ostringstream() << hidden).str().starts_with("\"hidden\" (buffer"));
  BOOST_TEST((std::ostringstream() << hidden).str().ends_with("host_read_only"));
}

BOOST_AUTO_TEST_CASE(numbers_of_another_type_are_refused_where_the_sizes_fit) {
  const Program program = Program::opencl(device, R"(
      typedef struct { float x, y, mass; } Body;
      typedef struct { float x, y, z; int id; } Tagged;
      kernel void bodies(global Body* all, Body extra) { all->mass += extra.mass; }
      kernel void tagged(global Tagged* all) {}
      kernel void wholes(global int* all) {}
      kernel void phase(float2 factor) {})");
  const auto launch = [&](const char* name, const auto&... arguments) {
    program.kernel(name).launch({.global = 1}, arguments...);
  };
  const Buffer<Mass> masses(device, 4, Mass{{0, 0}, 1});
  CHECK_FAILS(launch("bodies", Buffer<int>(device, 12, 0), Mass{}), invalid_argument, "int32_t", "Body");
  CHECK_FAILS(launch("bodies", masses, std::array{1, 2, 3}), invalid_argument, "of int32_t");
  CHECK_FAILS(launch("wholes", masses), invalid_argument, "of float");
  CHECK_FAILS(launch("wholes", Buffer<bool>(device, 16, false)), invalid_argument, "bool");
  CHECK_FAILS(launch("phase", 0.5), invalid_argument, "double");
  launch("tagged", Buffer<float4>(device, 1, float4{}));
  launch("bodies", masses, Mass{{0, 0}, 2});
  BOOST_TEST(masses.to_vector().front().mass == 3.F);
}

BOOST_AUTO_TEST_CASE(cudas_vectors_and_structs_of_eigens_types_are_matched_too,
                     *boost::unit_test::precondition(runs_cuda)) {
  const Program program = Program::cuda(device, R"(
      struct Moving { float position[3], velocity[3]; };
      __global__ void advance(Moving* all, Moving push) { all->position[1] += push.velocity[1]; }
      __global__ void pairs(double2* all) {}
      __global__ void pixels(uchar4* all) {})");
  CHECK_FAILS(program.kernel("pairs").launch({.global = 1}, Buffer<float>(device, 16, 0.F)), invalid_argument,
              "double2");
  program.kernel("pixels").launch({.global = 1}, Buffer<std::uint32_t>(device, 1, 0));
  const Moving start{{1, 2, 3}, {4, 5, 6}};
  const Buffer<Moving> all(device, 1, start);
  program.kernel("advance").launch({.global = 1}, all, start);
  BOOST_TEST(all.to_vector().front().position.y() == 7.F);
}

BOOST_AUTO_TEST_CASE(a_mapping_refuses_an_index_outside_it) {
  Buffer2D<int> cells(device, {2, 3}, 0);
  const auto mapping = cells.map();
  mapping(1, 2) = 1;
  CHECK_FAILS(mapping(0, 3), invalid_argument, "(0, 3)", "2x3");
  CHECK_FAILS(mapping(-1, 0), invalid_argument, "(-1, 0)");
}

BOOST_AUTO_TEST_CASE(an_extent_of_empty_braces_runs_to_the_edge) {
  const Buffer2D<int> cells(device, {4, 5}, 0);
  BOOST_TEST(cells.view({1, 2}, {}).extent() == (Extent2D{3, 3}));
  BOOST_TEST(cells.view({1, 2}, {0, 0}).empty());
}

BOOST_AUTO_TEST_CASE(a_buffers_argument_has_its_handle) {
  const Buffer<int> first(device, 2, 0);
  const Buffer<int> second(device, 2, 0);
  BOOST_TEST(std::ranges::equal(Argument(first).bytes(), Argument(first.view()).bytes()));
  BOOST_TEST(!std::ranges::equal(Argument(first).bytes(), Argument(second).bytes()));
  BOOST_TEST(std::ranges::equal(Argument(nullptr).bytes(), std::array<std::byte, 8>{}));
}

BOOST_AUTO_TEST_CASE(a_comparison_gives_the_worst_cell_and_measures_the_modulus) {
  std::vector values(100, 1.5F);
  values[57] = 9;
  const Comparison result = compare(Buffer2D<float>(device, {10, 10}, values), std::vector(100, 1.F));
  BOOST_TEST(result.worst == 57U);
  BOOST_TEST(result.report.find("the worst is row 5, column 7: 9, not 1") != std::string::npos, result);
  const std::vector<std::complex<double>> minus_one{-1};
  BOOST_TEST(close(std::vector{std::polar(1., std::acos(-1.))}, minus_one, {.relative = 1e-12}));
  BOOST_TEST(!compare(std::vector{std::polar(1., 3.1415)}, minus_one, {.relative = 1e-6}));
}

BOOST_AUTO_TEST_CASE(every_half_converts_exactly_and_a_tie_goes_to_even) {
  int wrong = 0;
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const float value = std::bit_cast<half>(static_cast<std::uint16_t>(bits));
    const auto expected = static_cast<float>(Eigen::half(Eigen::half_impl::raw_uint16_to_half(bits)));
    wrong +=
        static_cast<int>(std::isnan(expected) ? !std::isnan(value)
                                              : value != expected || std::bit_cast<std::uint16_t>(half(value)) != bits);
  }
  BOOST_TEST(wrong == 0);
  BOOST_TEST((half(2049) == 2048 && half(2051) == 2052 && half(65519) == 65504 && std::isinf(+half(65520))));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
