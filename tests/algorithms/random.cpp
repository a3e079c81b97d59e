#include "algorithms/samples.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(random_numbers, Algorithms)

BOOST_AUTO_TEST_CASE(random_numbers_depend_only_on_seed_and_index) {
  auto here = Buffer<float>::uninitialized(device, 100'000);
  fill_uniform(here, {.seed = 7});
  BOOST_TEST(reduce(here) / 100'000 == 0.5F, boost::test_tools::tolerance(0.01F));

  auto tail = Buffer<float>::uninitialized(sim::open(), 10);
  fill_uniform(tail, {.seed = 7, .first = 99'990});
  BOOST_TEST(close(here.view(99'990, 10), tail.to_vector()));

  fill_normal(here, {.seed = 7});
  BOOST_TEST(dot(here, here) / 100'000 == 1.F, boost::test_tools::tolerance(0.02F));
}

// The first two words of Philox4x32-10 for a counter and a key of zeros, as its authors publish them.
BOOST_AUTO_TEST_CASE(the_bits_are_philoxs) {
  auto bits = Buffer<std::uint64_t>::uninitialized(device, 1);
  fill_uniform(bits);
  BOOST_TEST(bits.to_vector().front() == 0x6627e8d5'e169c58dU);
}

using Reals = std::tuple<half, float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(normal_numbers_follow_their_distribution_with_the_simulators_bits, T, Reals) {
  if (refuses<T>()) return;
  constexpr int count = 20'000;
  auto here = Buffer<T>::uninitialized(device, count);
  auto there = Buffer<T>::uninitialized(sim::open({.profile = sim::Profile::named("h100")}), count);
  fill_normal(here, {.seed = 3, .first = 1UL << 40});
  fill_normal(there, {.seed = 3, .first = 1UL << 40});
  std::vector<T> values = here.to_vector();
  BOOST_TEST(same_bits(values, there.to_vector()));
  std::ranges::sort(values, std::less<double>());
  double distance = 0;
  for (int i = 0; i < count; ++i)
    distance = std::max(distance, std::abs(std::erfc(-values[i] / std::sqrt(2.)) / 2 - (i + 0.5) / count));
  BOOST_TEST(distance < 1.63 / std::sqrt(count));  // Kolmogorov's test, at 1%

  auto bits = Buffer<std::uint64_t>::uninitialized(device, count);
  fill_uniform(bits, {.seed = 3, .first = 1UL << 40});
  const std::vector<std::uint64_t> words = bits.to_vector();
  values = here.to_vector();
  double nearest = 0;  // to its radius, which only the sine keeps it from
  for (int i = 0; i < count; ++i)
    nearest = std::max(nearest,
                       std::abs(+values[i]) / std::sqrt(-2 * std::log(std::ldexp(static_cast<double>(words[i]), -64))));
  BOOST_TEST(std::abs(nearest - 1) < (sizeof(T) == 8 ? 1e-7 : 1e-3));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
