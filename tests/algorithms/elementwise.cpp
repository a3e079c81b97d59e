// transform, iota, gather, scatter, and the checks that all algorithms share.
#include "algorithms/samples.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(elementwise, Algorithms)

BOOST_AUTO_TEST_CASE_TEMPLATE(transform_and_iota_agree_with_the_standard_library, T, Numbers) {
  if (refuses<T>()) return;
  for_each_size<T>([&](std::size_t size) {
    const auto a = sample<T>(size);
    const Placed<T> x(device, a);
    const Placed<T> y(device, a);
    iota(y.cells, 5, 2);
    transform(x.cells, y.cells, x.cells, op::plus);
    std::size_t i = 0;
    std::vector<T> expected = a;
    for (T& value : expected) value = wrapped_sum(value, static_cast<T>(5 + 2 * i++));
    BOOST_TEST(close(x.result(), expected));
  });
}

BOOST_AUTO_TEST_CASE(an_expression_has_names_and_may_change_the_type) {
  const Buffer<int> in(device, std::vector{4, 2, 8});
  Buffer<float> out(device, 3, 0.F);
  Var<float> scale(device, 0.5F);
  for (const int offset : {1, 100}) {
    transform(in, out, {"X * scale * (16 / x) + i + offset", {{"scale", scale}, {"offset", offset}, {"X", true}}});
    const auto added = static_cast<float>(offset);
    BOOST_TEST(close(out, std::vector{2 + added, 5 + added, 3 + added}));
  }
  transform(scale, scale, "-0.0f * x");
  BOOST_TEST(std::signbit(scale.load()));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(gather_undoes_scatter, T, Numbers) {
  using Index = std::conditional_t<std::is_integral_v<T>, T, std::int32_t>;
  for (const std::size_t size : {0, 1, 127, 128, 129, 255, 256, 257, 1009}) {
    const auto values = awkward<T>(size);
    std::vector<Index> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    const Placed<T> in(device, values);
    const Placed<T> out(device, std::vector<T>(size));
    const Placed<Index> indices(device, order);
    gather(in.cells, indices.cells, out.cells);
    BOOST_TEST(same_bits(out.result(), tabulate(size, [&](int i) { return values[order[i]]; })));
    in.cells.fill(0);
    scatter(out.cells, indices.cells, in.cells);
    BOOST_TEST(same_bits(in.result(), values));
  }
}

BOOST_AUTO_TEST_CASE(bad_operands_are_named) {
  Buffer<int> a(device, 8, 1);
  Buffer<int> b(device, 7, 1);
  Buffer<float> reals(device, 2, 1.F);
  Var<int> total(device, 0);
  const Device other = sim::open();
  CHECK_FAILS(transform(a, b, "x"), size_mismatch, "transform: `out` has 7 elements, and needs 8");
  CHECK_FAILS(dot(a, b), size_mismatch, "dot: `y` has 7");
  CHECK_FAILS(copy_if(a, b, "x"), size_mismatch, "copy_if: `out` has 7");
  CHECK_FAILS(sort_by_key(a, b), size_mismatch, "`values` has 7");
  CHECK_FAILS(gather(a, a, b), size_mismatch, "gather: `out`");
  CHECK_FAILS(lower_bound(a, a, b), size_mismatch, "`indices`");
  CHECK_FAILS(reduce(a.to(Location::host())), invalid_argument, "`in` is on the host");
  CHECK_FAILS(dot(a, a.to(other)), invalid_argument, "`x` and `y` are on different devices");
  CHECK_FAILS(reduce(a, op::plus, other.default_queue()), invalid_argument, "than the queue's");
  CHECK_FAILS(inclusive_scan(a.view(1), a.view(0, 7)), invalid_argument, "`out` overlaps `in`", "very same");
  CHECK_FAILS(copy_if(a, a, "x"), invalid_argument, "overlaps");
  CHECK_FAILS(scatter(a.view(0, 4), a.view(4), a.view(3, 1)), invalid_argument, "overlaps `in`");
  CHECK_FAILS(sort_by_key(a, a), invalid_argument, "`values` overlaps `keys`");
  CHECK_FAILS(transform_reduce(a, {"x * t", {{"t", total}}}, total), invalid_argument, "`result` overlaps `t`");
  CHECK_FAILS(transform(a, a, {"x", {{"x", 1}}}), invalid_argument, "`x` twice");
  CHECK_FAILS(transform(a, a, {"x", {{"a b", 1}}}), invalid_argument, "\"a b\" cannot be a name");
  CHECK_FAILS(transform(a, a, {"v", {{"v", Var<int>()}}}), size_mismatch, "`v` has 0");
  CHECK_FAILS(transform(a, a, "x + y"), compile_failed, "'y'");
  CHECK_FAILS(reduce(reals, op::bit_or), invalid_argument, "needs integers");
  CHECK_FAILS(argmin(a.view(8)), invalid_argument, "no elements");
  CHECK_FAILS(histogram(a, b, 3, 3), invalid_argument, "from 3 up to 3");
  BOOST_TEST(close(a, std::vector(8, 1)));
}

BOOST_AUTO_TEST_CASE(queues_have_their_own_scratch_memory) {
  const auto values = sample<int>(20000);
  const Buffer<int> in(device, values);
  const std::array queues{device.make_queue(), device.make_queue()};
  std::array results{Var<int>(device, 0), Var<int>(device, 0)};
  for (std::size_t i = 0; i < 2; ++i) reduce(in.view(i), results.at(i), op::plus, queues.at(i));
  device.wait();
  BOOST_TEST(results[0].load() == wrapped_sum(results[1].load(), values[0]));
  BOOST_TEST(reduce(in, op::plus, queues[1]) == results[0].load());
}

BOOST_AUTO_TEST_CASE(a_second_call_builds_and_allocates_nothing, *needs(Feature::simulator)) {
  const sim::Controls controls(device);
  Buffer<int> data(device, sample<int>(10000));
  const auto work = [&](int factor) {
    transform(data, data, {"x ^ factor", {{"factor", factor}}});
    sort(data);
  };
  work(2);
  controls.clear_trace();
  work(3);
  BOOST_TEST(!controls.trace().empty());
  // A sort that looks back clears its board.
  for (const sim::Command& command : controls.trace())
    BOOST_TEST((command.kind == sim::Command::Kind::launch || command.kind == sim::Command::Kind::fill), command.kind);
  release_scratch(device);
  BOOST_TEST(controls.memory_in_use() == data.size_bytes());
}

BOOST_AUTO_TEST_CASE(the_simulator_finds_a_bad_index, *needs(Feature::simulator)) {
  const Buffer<int> indices(device, std::vector{0, -1});
  Buffer<int> out(device, 2, 0);
  SIMGPU_CHECK_FINDS(device, out_of_bounds, gather(indices, indices, out));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
