/// Inputs for the algorithms' tests. Meson runs them on each backend, and under several profiles and seeds.
#pragma once

#include <simgpu/algorithms.hpp>
#include <simgpu/boost_test.hpp>

#include <cstring>
#include <numeric>
#include <random>
#include <tuple>

#include "support/support.hpp"

namespace simgpu::test {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

using Numbers = std::tuple<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>;

/// One device for all cases, so that each program is built once. It is never closed, as drivers unload at the exit.
inline const Device& shared_device() {
  static const Device& device = *new Device(Device::open());
  return device;
}

struct Algorithms : DeviceFixture {
  Algorithms() : DeviceFixture(shared_device()) {}

  /// Where the device has no doubles, this checks that they are refused, which is all that there is to test.
  template <class T>
  bool refuses() {
    if (!std::is_same_v<T, double> || device.properties().has_doubles) return false;
    CHECK_FAILS(reduce(Buffer<T>(device, 1, T{})), unsupported, "no doubles");
    return true;
  }

  /// Any bits for an integer. For a real, a small whole number, so that sums are exact in any order.
  template <class T>
  std::vector<T> sample(std::size_t count) {
    std::vector<T> values(count);
    for (T& value : values)
      value = std::is_integral_v<T> ? static_cast<T>(random()) : static_cast<T>(static_cast<int>(random() % 17) - 8);
    return values;
  }

  /// The same with many repeats, the type's extremes, and a real's NaNs, infinities, zeros and subnormals.
  template <class T>
  std::vector<T> awkward(std::size_t count) {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 11> special{Limits::max(),
                                    Limits::lowest(),
                                    Limits::quiet_NaN(),
                                    -Limits::quiet_NaN(),
                                    Limits::infinity(),
                                    -Limits::infinity(),
                                    T{0},
                                    -T{0},
                                    Limits::denorm_min(),
                                    T{1},
                                    static_cast<T>(-1)};
    std::vector<T> values(count);
    for (T& value : values)
      value = random() % 3 == 0 ? special.at(random() % special.size())
                                : std::bit_cast<T>(static_cast<BitsOf<T>>(random()));
    return values;
  }

  /// Calls `check(size)` with 0, 1, primes, and the sizes around each power of two that is a tile somewhere. The more
  /// common types get them all.
  template <class T, class Check>
  void for_each_size(const Check& check) {
    std::vector<std::size_t> sizes{0, 1, 2, 97, 8193, 40009};
    for (std::size_t edge = 512; edge <= 16384 && !std::is_unsigned_v<T>; edge *= 2)
      sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
    if (device.backend() != Backend::sim) sizes.push_back(device.properties().compute_units < 32 ? 300'007 : 5'000'011);
    for (const std::size_t size : sizes) {
      BOOST_TEST_CONTEXT("with " << size << " elements") { check(size); }
    }
  }

  std::mt19937_64 random{1};
};

/// Values in the middle of a buffer. An odd number of them lies at an odd address.
template <class T>
struct Placed {
  Placed(const Device& device, const std::vector<T>& values)
      : buffer(device, values.size() + 2 * margin(values), guard), cells(buffer.view(margin(values), values.size())) {
    cells.store(values);
  }

  /// It also checks that nothing beside them has been written.
  [[nodiscard]] std::vector<T> result() const {
    const std::vector<T> all = buffer.to_vector();
    if (all.size() != cells.size()) BOOST_TEST((all.front() == guard && all.back() == guard));
    return cells.to_vector();
  }

  static std::size_t margin(const std::vector<T>& values) { return values.size() % 2; }
  static constexpr T guard = 77;
  Buffer<T> buffer;
  View<T> cells;
};

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// Sums and products that wrap around, as a kernel's do.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, BitsOf<T>, T>;

template <class T>
T wrapped_sum(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}

template <class T>
T wrapped_product(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

}  // namespace simgpu::test
