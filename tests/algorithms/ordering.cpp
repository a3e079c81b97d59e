// sort, lower_bound and histogram.
#include <cmath>
#include <list>

#include "algorithms/samples.hpp"

namespace simgpu::test {
namespace {

template <class T>
bool is_less(T a, T b) {
  return !std::isnan(a) && (std::isnan(b) || a < b);
}

/// In libstdc++ 12, `std::stable_sort` makes Clang warn of a deprecated function.
template <class T, class Less>
void sort_stably(std::vector<T>& values, const Less& less) {
  std::list<T> list(values.begin(), values.end());
  list.sort(less);
  values.assign(list.begin(), list.end());
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(ordering, Algorithms)

BOOST_AUTO_TEST_CASE_TEMPLATE(sorting_is_stable_and_lower_bound_finds_each_key, T, Numbers) {
  for_each_size<T>([&](std::size_t size) {
    size = std::min<std::size_t>(size, 300'007);
    auto keys = awkward<T>(size);
    const auto wanted = awkward<T>(size % 1000);
    const Placed<T> data(device, keys);
    const Placed<std::uint32_t> found(device, std::vector<std::uint32_t>(wanted.size()));
    sort(data.cells);
    lower_bound(data.cells, Buffer<T>(device, wanted), found.cells);
    sort_stably(keys, is_less<T>);
    BOOST_TEST(same_bits(data.result(), keys));
    const auto place_of = [&](int i) {
      return static_cast<std::uint32_t>(std::ranges::lower_bound(keys, wanted[i], is_less<T>) - keys.begin());
    };
    BOOST_TEST(close(found.result(), tabulate(wanted.size(), place_of)));
  });
}

using Pairs = std::tuple<std::pair<float, std::int64_t>, std::pair<std::int64_t, int>, std::pair<unsigned, unsigned>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values_follow_their_keys_in_either_order, Pair, Pairs) {
  using Key = typename Pair::first_type;
  using Value = typename Pair::second_type;
  for (const std::size_t size : {0, 1, 101, 4096, 10'240, 10'241, 90'001}) {
    const Order order = size % 2 == 0 ? Order::ascending : Order::descending;
    const auto keys = awkward<Key>(size);
    std::vector<Value> places(size);
    std::iota(places.begin(), places.end(), 0);
    const Placed<Key> sorted(device, keys);
    const Placed<Value> values(device, places);
    sort_by_key(sorted.cells, values.cells, order);
    sort_stably(places, [&](Value a, Value b) {
      return order == Order::ascending ? is_less(keys[a], keys[b]) : is_less(keys[b], keys[a]);
    });
    BOOST_TEST(close(values.result(), places));
    BOOST_TEST(same_bits(sorted.result(), tabulate(size, [&](int i) { return keys[places[i]]; })));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_histogram_counts_each_value_in_its_bin, T, Numbers) {
  __extension__ using Exact = __int128;
  using Counter = BitsOf<T>;
  if (refuses<T>()) return;
  const T lower = std::is_integral_v<T> ? std::numeric_limits<T>::lowest() / 3 + 1 : -1;
  const T upper = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 7;
  for_each_size<T>([&](std::size_t size) {
    const std::size_t bins = size % 3 == 0 ? 10'007 : 37;
    auto values = awkward<T>(size);
    std::ranges::copy(sample<T>(size / 2), values.begin());
    std::vector<Counter> expected(bins);
    for (const T x : values) {
      if (!(x >= lower && x < upper)) continue;
      if constexpr (std::is_integral_v<T>) {
        ++expected.at((Exact{x} - lower) * bins / (Exact{upper} - lower));
      } else {
        ++expected.at(
            std::min(bins - 1, static_cast<std::size_t>((x - lower) * (static_cast<T>(bins) / (upper - lower)))));
      }
    }
    const Placed<Counter> counts(device, std::vector<Counter>(bins, 9));
    histogram(Placed<T>(device, values).cells, counts.cells, lower, upper);
    BOOST_TEST(close(counts.result(), expected));
  });
}

using Integers = std::tuple<std::int32_t, std::uint64_t>;

BOOST_AUTO_TEST_CASE_TEMPLATE(an_integer_on_a_bin_s_edge_is_in_that_bin, T, Integers) {
  for (const T width : {T{1}, T{3}, static_cast<T>(std::numeric_limits<T>::max() / 7)}) {
    std::vector<T> edges;
    for (T bin = 0; bin < 7; ++bin) edges.insert(edges.end(), {bin * width, bin * width + width - 1});
    Buffer<BitsOf<T>> counts(device, 7, 0);
    histogram(Buffer<T>(device, edges), counts, 0, 7 * width);
    BOOST_TEST(close(counts, std::vector<BitsOf<T>>(7, 2)));
  }
}

BOOST_AUTO_TEST_CASE(a_histogram_s_bin_may_be_the_value_itself) {
  Buffer<int> counts(device, 3, 9);
  histogram(Buffer<int>(device, std::vector{2, -1, 0, 3, 2}), counts);
  BOOST_TEST(close(counts, std::vector{1, 0, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
