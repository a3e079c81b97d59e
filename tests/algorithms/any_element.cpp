// The algorithms on narrow numbers, halves, complex numbers, vectors, matrices and structs, and on cells with gaps.
#include <simgpu/eigen.hpp>

#include "algorithms/samples.hpp"

namespace simgpu::test {
namespace {

using namespace std::complex_literals;

struct Body {
  Eigen::Vector3f position;
  int id;
  char kind = 0;
};

struct Four {
  float a, b, c, d;
};

using NarrowNumbers = std::tuple<std::int8_t, std::uint16_t, half>;
using Vectors = std::tuple<float3, Eigen::Vector3f, Eigen::Matrix<int, 3, 2>>;

template <class T>
T with_lanes(int first) {
  T value{};
  for (std::size_t lane = 0; lane < detail::LanesOf<T>::count; ++lane)
    reinterpret_cast<typename detail::LanesOf<T>::type*>(&value)[lane] = first * static_cast<int>(lane + 1);
  return value;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(any_element, Algorithms)

BOOST_AUTO_TEST_CASE(for_each_runs_statements_over_bound_buffers) {
  Buffer<float4> position(device, 1001, float4{1, 2, 3, 0});
  const Buffer<float4> velocity(device, 1001, float4{2, 0, -2, 0});
  for_each(position.extent(), {"p[i] += dt * v[i];", {{"p", position}, {"v", velocity}, {"dt", 0.5F}}});
  BOOST_TEST(reduce(position).z == 2002.F);

  Buffer2D<int> cells(device, {.height = 2, .width = 3}, 0);
  for_each(cells.extent(), {"SIMGPU_AT(c, row, column) = 10 * row + column;", {{"c", cells}}});
  BOOST_TEST(close(cells, std::vector{0, 1, 2, 10, 11, 12}));
}

BOOST_AUTO_TEST_CASE(complex_numbers_have_their_own_arithmetic) {
  const Buffer<std::complex<float>> state(device, std::vector{0.6F + 0.if, 0.F + 0.8if});
  BOOST_TEST(reduce(state) == 0.6F + 0.8if);
  BOOST_TEST(std::abs(reduce(state, op::multiplies) - 0.48if) < 1e-6F);
  BOOST_TEST(std::abs(dot(state, state) - 1.F) < 1e-6F);  // it conjugates its first input, as Eigen's does
}

BOOST_AUTO_TEST_CASE(narrow_cells_of_a_pitched_view_are_reduced_in_place) {
  Buffer2D<std::uint8_t> image(device, {.height = 40, .width = 50}, 200);
  const auto window = image.view({10, 10}, {.height = 20, .width = 30});
  transform(window, window, "x / 2");
  BOOST_TEST(transform_reduce<std::uint32_t>(image, "x") == 200U * 1400 + 100U * 600);
}

BOOST_AUTO_TEST_CASE(any_element_can_be_moved) {
  Buffer<std::uint16_t> cell(device, std::vector<std::uint16_t>{9, 2, 5});
  Buffer<Body> bodies(device, std::vector<Body>{{{0, 0, 0}, 0}, {{1, 1, 1}, 1}, {{2, 2, 2}, 2}});
  sort_by_key(cell, bodies);
  BOOST_TEST(bodies.to_vector()[0].id == 1);
  BOOST_TEST(bodies.to_vector()[1].position.x() == 2);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(narrow_numbers_are_sorted_scanned_and_counted, T, NarrowNumbers) {
  std::vector<T> values = tabulate(9001, [&](int) { return static_cast<T>(static_cast<int>(random() % 201) - 100); });
  Buffer<T> cells(device, values);
  BOOST_TEST(argmax(cells) == std::ranges::max_element(values, std::less<float>()) - values.begin());
  BOOST_TEST(transform_reduce<int>(cells, "x") == std::accumulate(values.begin(), values.end(), 0));

  auto sums = Buffer<T>::uninitialized(device, values.size());
  inclusive_scan(cells, sums);
  int sum = 0;
  BOOST_TEST(close(sums, tabulate(9001, [&](int i) { return static_cast<T>(sum += static_cast<int>(values[i])); })));
  BOOST_TEST((reduce(cells) == static_cast<T>(sum)));

  Buffer<std::uint16_t> counts(device, 2, 0);
  histogram(cells, counts, T(0), T(100));
  BOOST_TEST(counts.to_vector()[1] == std::ranges::count_if(values, [](float x) { return x >= 50 && x < 100; }));

  sort(cells, Order::descending);
  std::ranges::sort(values, std::greater<float>());
  BOOST_TEST(close(cells, values));
  values.erase(std::ranges::unique(values, std::equal_to<float>()).begin(), values.end());
  BOOST_TEST(close(sums.view(0, unique(cells, sums)), values));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(vectors_and_matrices_are_combined_entry_by_entry, T, Vectors) {
  constexpr int count = 1500;
  const Buffer<T> cells(device, tabulate(count, [](int i) { return with_lanes<T>(i % 7 - 2); }));
  auto out = Buffer<T>::uninitialized(device, count);
  int sum = 5;
  exclusive_scan(cells, out, with_lanes<T>(sum));
  BOOST_TEST(close(out, tabulate(count, [&](int i) { return with_lanes<T>(std::exchange(sum, sum + i % 7 - 2)); })));
  BOOST_TEST((reduce(cells) == with_lanes<T>(sum - 5)));
  BOOST_TEST((reduce(cells, op::min) == with_lanes<T>(-2)));
  transform(cells, cells, out, op::plus);
  BOOST_TEST(close(out, tabulate(count, [](int i) { return with_lanes<T>(2 * (i % 7 - 2)); })));
  const int lanes = detail::LanesOf<T>::count;
  BOOST_TEST(dot(cells.view(0, 2), cells.view(0, 2)) == 5 * lanes * (lanes + 1) * (2 * lanes + 1) / 6);
  BOOST_TEST(copy_if(cells, out, "i % 700 == 5") == 3U);
  BOOST_TEST(close(out.view(0, 3), std::vector(3, with_lanes<T>(3))));
}

BOOST_AUTO_TEST_CASE(an_expression_sees_each_element_in_its_own_type) {
  Buffer<std::uint8_t> bytes(device, std::vector<std::uint8_t>{200, 7});
  transform(bytes, bytes, "add_sat(x, x)");
  BOOST_TEST(close(bytes, std::vector<std::uint8_t>{255, 14}));
  Buffer<bool> flags(device, 2, false);
  transform(bytes, flags, "(x & 1) << 8");
  BOOST_TEST(flags.to_vector() == (std::vector{true, false}));
  const Buffer<Eigen::Vector3f> points(device, 3, Eigen::Vector3f(1, 2, 3));
  BOOST_TEST(transform_reduce<float>(points, {"dot(x, normal)", {{"normal", Eigen::Vector3f(0, 1, 1)}}}) == 15.F);
  Buffer<std::complex<float>> numbers(device, 2, 0.F);
  transform(bytes, numbers, "x");
  BOOST_TEST(close(numbers, std::vector{255.F + 0.if, 14.F + 0.if}));
  CHECK_FAILS(transform(numbers, numbers, "x * x"), compile_failed, "cmul");
  CHECK_FAILS(transform(numbers, numbers, "conj(x) * x"), compile_failed, "cmul");
  CHECK_FAILS(transform(numbers, numbers, "x / cmul(x, x)"), compile_failed, "cdiv");
  for (const char* product :
       {"(x + x) * x", "x * 2e-1f * -x", "(float2)(0, 1) * x", "x * (i > 0 ? x : 1)", "fabs(x) * x"})
    CHECK_FAILS(transform(numbers, numbers, product), compile_failed, "cmul");
  for (const char* product : {"c[i] *= 1 + c[i];", "float2 z = 0; for (int k = 0; k < 2; ++k) z = z * z + c[i];"})
    CHECK_FAILS(for_each(2, {product, {{"c", numbers}}}), compile_failed, "cmul");
  transform(numbers, numbers, "(x + x) * 0.5f + 0 * (cabs(x) * x + x * (x.x + x.y))");
  transform(numbers, numbers, "x * conj(x).x");
  BOOST_TEST(close(numbers, std::vector{65025.F + 0.if, 196.F + 0.if}));
}

BOOST_AUTO_TEST_CASE(complex_matrices_are_multiplied_and_wide_ones_transposed) {
  const Eigen::MatrixXcf a = Eigen::MatrixXcf::Random(5, 7);
  const Eigen::VectorXcf x = Eigen::VectorXcf::Random(7);
  auto y = Buffer<std::complex<float>>::uninitialized(device, 5);
  gemv(1.if, from_eigen(device, a), from_eigen(device, x), 0, y);
  BOOST_TEST(to_eigen(y).isApprox(1.if * a * x));
  Buffer2D<std::complex<float>> square(device, {5, 5});
  gemm(from_eigen(device, a), from_eigen(device, a.adjoint()), square);
  BOOST_TEST(to_eigen(square).isApprox(a * a.adjoint()));

  const auto vectors = [](std::vector<int> firsts) {
    return tabulate(6, [&](int i) { return with_lanes<packed_float3>(firsts[i]); });
  };
  Buffer2D<packed_float3> turned(device, {3, 2});
  transpose(Buffer2D<packed_float3>(device, {2, 3}, vectors({1, 2, 3, 4, 5, 6})), turned);
  BOOST_TEST(close(turned, vectors({1, 4, 2, 5, 3, 6})));
}

BOOST_AUTO_TEST_CASE(cells_with_gaps_count_row_after_row_and_their_neighbours_stay) {
  Buffer3D<int> block(device, {2, 3, 3}, 0);
  const auto corner = block.view({0, 1, 1});
  iota(corner, 8, -1);
  sort(corner);
  BOOST_TEST(close(block, std::vector{0, 0, 0, 0, 1, 2, 0, 3, 4, 0, 0, 0, 0, 5, 6, 0, 7, 8}));
  BOOST_TEST(copy_if(Buffer<int>(device, std::vector{9, 0, 9, 9}), corner, "x") == 3U);
  inclusive_scan(corner, corner);
  BOOST_TEST(close(corner, std::vector{9, 18, 27, 31, 36, 42, 49, 57}));
  for_each(corner.extent(), {"SIMGPU_AT3D(c, slice, row, column) = 100 * slice + 10 * row + column", {{"c", corner}}});
  BOOST_TEST(close(corner, std::vector{0, 1, 10, 11, 100, 101, 110, 111}));
  CHECK_FAILS(transform(corner, block.view({0, 0, 0}, {2, 2, 2}), "x"), invalid_argument, "overlaps");
  CHECK_FAILS(transform(corner, Buffer3D<int>(device, {1, 2, 4}), "x"), size_mismatch, "1x2x4", "2x2x2");
}

BOOST_AUTO_TEST_CASE(a_struct_needs_no_more_than_its_own_alignment, *boost::unit_test::precondition(runs_cuda)) {
  const auto program = Program::cuda(device, R"(
    struct Four { float a, b, c, d; };
    __device__ Four fours[3] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    __global__ void k(float* out) { *out = fours[threadIdx.x].a; })");
  Buffer<Four> fours = program.variable<Four>("fours");
  BOOST_TEST(reduce(fours).d == 24.F);
  inclusive_scan(fours, fours);
  for_each(3, {"f[i] *= 2;", {{"f", fours}}});
  Buffer<int> keys(device, std::vector{2, 1, 0});
  sort_by_key(keys, fours);
  BOOST_TEST(fours.to_vector().front().d == 48.F);
  BOOST_TEST(fours.to_vector().back().a == 2.F);
}

BOOST_AUTO_TEST_CASE(what_an_element_cannot_do_is_refused_by_name) {
  Buffer<Body> bodies(device, 2, Body{});
  Buffer<int> cells(device, 2, 0);
  CHECK_FAILS(reduce(bodies), invalid_argument, "struct", "lambda");
  CHECK_FAILS(reduce(Buffer<std::complex<float>>(device, 1, 0.F), op::max), invalid_argument, "no order");
  CHECK_FAILS(reduce(Buffer<Eigen::Matrix2f>::uninitialized(device, 1), op::multiplies), invalid_argument, "product");
  CHECK_FAILS(for_each(2, "1;"), invalid_argument, "needs a queue");
  CHECK_FAILS(for_each(2, {"c[i] = 1;", {{"c", cells.cview()}}}), compile_failed, "assign");
  CHECK_FAILS(transform(cells, cells, {"c[1 - i]", {{"c", cells}}}), invalid_argument, "overlaps `c`");
  Var<int> total(device, 1);
  CHECK_FAILS(transform(total, total, {"x + old", {{"old", total}}}), invalid_argument, "overlaps `old`");
  CHECK_FAILS(for_each(SIZE_MAX, {"c[i] = 1;", {{"c", cells}}}), invalid_launch, "overflow");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
