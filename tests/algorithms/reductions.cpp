// Reductions, scans and copy_if.
#include <cmath>

#include "algorithms/samples.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(reductions, Algorithms)

BOOST_AUTO_TEST_CASE_TEMPLATE(sums_agree_with_the_standard_library, T, Numbers) {
  if (refuses<T>()) return;
  for_each_size<T>([&](std::size_t size) {
    const auto a = sample<T>(size);
    const auto b = sample<T>(size);
    const Placed<T> x(device, a);
    const Placed<T> y(device, b);
    Var<T> result(device, 1);
    dot(x.cells, y.cells, result);
    BOOST_TEST(result.load() ==
               std::inner_product(a.begin(), a.end(), b.begin(), T{}, wrapped_sum<T>, wrapped_product<T>));
    BOOST_TEST(reduce(x.cells) == std::accumulate(a.begin(), a.end(), T{}, wrapped_sum<T>));

    std::vector<T> expected(size);
    inclusive_scan(x.cells, y.cells);
    std::inclusive_scan(a.begin(), a.end(), expected.begin(), wrapped_sum<T>);
    BOOST_TEST(close(y.result(), expected));
    exclusive_scan(x.cells, x.cells, 3);
    std::exclusive_scan(a.begin(), a.end(), expected.begin(), T{3}, wrapped_sum<T>);
    BOOST_TEST(close(x.result(), expected));
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(extremes_agree_with_the_standard_library, T, Numbers) {
  if (refuses<T>()) return;
  for_each_size<T>([&](std::size_t size) {
    auto a = awkward<T>(size);
    std::ranges::replace_if(a, [](T value) { return std::isnan(value); }, 2);
    if (size == 0) return;
    const Placed<T> x(device, a);
    BOOST_TEST(reduce(x.cells, op::min) == std::ranges::min(a));
    BOOST_TEST(argmax(x.cells) == static_cast<std::size_t>(std::ranges::max_element(a) - a.begin()));
  });
}

BOOST_AUTO_TEST_CASE(special_reals_behave_as_documented) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Buffer<float> values(device, std::vector{-0.F, 0.F, infinity, -infinity, NAN, 1.F, NAN});
  Buffer<float> out(device, 7, 1.F);
  BOOST_TEST(argmin(values.view(0, 2)) == 0U);
  BOOST_TEST(argmin(values.view(0, 4)) == 3U);
  BOOST_TEST((argmin(values) == 4 && argmax(values) == 4));
  BOOST_TEST((std::isnan(reduce(values, op::min)) && std::isnan(reduce(values.view(0, 4)))));
  BOOST_TEST(reduce(values.view(7), op::min) == infinity);
  BOOST_TEST(!std::signbit(reduce(values.view(7))));
  inclusive_scan(values, out);
  BOOST_TEST(same_bits(out.view(0, 3).to_vector(), {-0.F, 0.F, infinity}));
  exclusive_scan(values, out);
  BOOST_TEST(same_bits(out.view(0, 2).to_vector(), {0.F, 0.F}));
  inclusive_scan(values, out, op::max);
  BOOST_TEST(close(out, std::vector{0.F, 0.F, infinity, infinity, NAN, NAN, NAN}));
}

BOOST_AUTO_TEST_CASE(a_scan_of_reals_in_one_pass_has_the_same_bits_under_any_schedule) {
  const std::vector<float> values = tabulate(900'001, [](int i) { return 1.F / static_cast<float>(1 + i % 1009); });
  const auto sums_on = [&](const Device& own) {
    Buffer<float> cells(own, values);
    inclusive_scan(cells, cells);
    return cells.to_vector();
  };
  const auto under = [&](std::uint64_t seed) {
    return sums_on(sim::open({.seed = seed, .profile = sim::Profile::named("h100")}));
  };
  const std::vector<float> sums = under(0);
  BOOST_TEST(std::abs(sums.back() / std::accumulate(values.begin(), values.end(), 0.) - 1) < 1e-6);
  BOOST_TEST(same_bits(sums, device.backend() == Backend::cuda ? sums_on(device) : under(5)));
}

BOOST_AUTO_TEST_CASE(each_built_in_operator_has_its_identity) {
  const Buffer<int> values(device, std::vector{-6, -3, -9});
  const std::map<op, std::pair<int, int>> results{{op::multiplies, {-162, 1}},
                                                  {op::max, {-3, INT32_MIN}},
                                                  {op::bit_and, {-6 & -3 & -9, -1}},
                                                  {op::bit_or, {-1, 0}},
                                                  {op::bit_xor, {-6 ^ -3 ^ -9, 0}}};
  for (const auto& [built_in, expected] : results) {
    BOOST_TEST(reduce(values, built_in) == expected.first);
    BOOST_TEST(reduce(values.view(3), built_in) == expected.second);
  }
}

BOOST_AUTO_TEST_CASE(a_user_s_expressions_map_and_combine) {
  const auto a = sample<int>(9001);
  const Buffer<int> in(device, a);
  const Operator modular({"(x + y) % modulus", {{"modulus", 1009L}}}, 0);
  const auto expected = std::accumulate(a.begin(), a.end(), 0L, [](long sum, long x) { return (sum + x * x) % 1009; });
  BOOST_TEST(transform_reduce<long>(in, in, "(long)x * y % 1009", modular) == expected);
  Var<float> count(device, 0.F);
  transform_reduce(in, "x > 0", count);
  BOOST_TEST(count.load() == std::ranges::count_if(a, [](int x) { return x > 0; }));
}

BOOST_AUTO_TEST_CASE(a_scan_s_operator_need_not_commute) {
  auto values = sample<unsigned>(300'007);
  for (unsigned& value : values) value = value % 5000 == 0 ? value : 0;
  Buffer<unsigned> data(device, values);
  inclusive_scan(data, data, {"y != 0 ? y : x", 0});
  std::inclusive_scan(values.begin(), values.end(), values.begin(),
                      [](unsigned x, unsigned y) { return y != 0 ? y : x; });
  BOOST_TEST(close(data, values));
}

BOOST_AUTO_TEST_CASE(reals_have_the_same_bits_at_any_address_and_under_any_schedule) {
  const auto values = tabulate(50'001, [&](int) { return std::uniform_real_distribution<float>(-1, 1)(random); });
  const auto results = [&](const Device& on, std::size_t offset) {
    Buffer<float> data(on, values.size() + offset, 0.F);
    data.view(offset).store(values);
    const float sum = reduce(data.view(offset));
    inclusive_scan(data.view(offset), data.view(offset));
    auto all = data.view(offset).to_vector();
    all.push_back(sum);
    return all;
  };
  const auto first = results(device, 0);
  BOOST_TEST(same_bits(first, results(device, 1)));
  BOOST_TEST(std::abs(first.back() - std::accumulate(values.begin(), values.end(), 0.0)) < 1e-3);
  if (device.backend() == Backend::opencl) return;
  sim::Profile twin{device.properties()};
  BOOST_TEST(same_bits(first, results(sim::open({.seed = 9, .profile = twin}), 0)));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(copy_if_keeps_the_order_and_the_rest, T, Numbers) {
  if (refuses<T>()) return;
  for_each_size<T>([&](std::size_t size) {
    const auto a = awkward<T>(size);
    const Placed<T> in(device, a);
    for (const T limit : {T{1}, std::numeric_limits<T>::lowest()}) {
      std::vector<T> expected(size, 5);
      const Placed<T> out(device, expected);
      const auto end = std::ranges::copy_if(a, expected.begin(), [&](T x) { return !(x < limit); }).out;
      const Expression keeps{"!(x < limit)", {{"limit", limit}}};
      Var<std::uint64_t> count(device, 9);
      if (limit == 1) {
        count.store(copy_if(in.cells, out.cells, keeps));
      } else {
        copy_if(in.cells, out.cells, keeps, count);
      }
      BOOST_TEST(count.load() == static_cast<std::size_t>(end - expected.begin()));
      BOOST_TEST(same_bits(out.result(), expected));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
