/// Comparing results in a test, with any framework.
#pragma once

#include <simgpu/extent.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <ostream>
#include <ranges>
#include <simgpu/element_type.hpp>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

namespace simgpu {

/// Two numbers agree if they are within any one of these. NaN agrees with NaN, and an infinity only with itself.
struct Tolerance {
  std::uint64_t ulp = 0;  ///< Steps from one value of the type to the next. The two zeros are no step apart.
  double absolute = 0;
  double relative = 0;  ///< To the expected value.
};

/// What `compare` gives. It is true if all agrees.
struct Comparison {
  std::size_t differences = 0;
  std::string report{};   ///< The first few differences and the worst, with their coordinates.
  std::size_t worst = 0;  ///< The index, row after row, of the cell that differs by most.

  explicit operator bool() const noexcept { return differences == 0; }
};

/// Prints the report.
inline std::ostream& operator<<(std::ostream& out, const Comparison& comparison) { return out << comparison.report; }

namespace detail {

/// The steps between two reals of `size` bytes, given as their bits. Neither is a NaN.
constexpr std::uint64_t ulp_distance(std::uint64_t a, std::uint64_t b, std::size_t size) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size - 1);
  const auto [low, high] = std::minmax({a & ~sign, b & ~sign});
  return ((a ^ b) & sign) != 0 ? high + low : high - low;
}

template <class T>
std::uint64_t steps_between(T a, T b) {
  if constexpr (std::is_floating_point_v<T> || Half<T>) {
    static_assert(sizeof(T) <= sizeof(std::uint64_t), "no device has a long double");
    std::array<std::uint64_t, 2> bits{};
    std::memcpy(&bits.front(), &a, sizeof a);
    std::memcpy(&bits.back(), &b, sizeof b);
    return ulp_distance(bits[0], bits[1], sizeof(T));
  } else {
    return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
  }
}

/// How far apart two values are, and whether the tolerance allows that.
struct Difference {
  long double size = 0;
  bool is_allowed = true;
};

inline Difference difference_of(long double size, long double scale, bool is_within_ulp, const Tolerance& tolerance) {
  return {size, is_within_ulp || size <= std::max<long double>(tolerance.absolute, tolerance.relative * scale)};
}

template <class T>
typename LanesOf<T>::type lane_of(const T& value, std::size_t index) {
  typename LanesOf<T>::type lane{};
  std::memcpy(static_cast<void*>(&lane), reinterpret_cast<const char*>(&value) + index * sizeof lane, sizeof lane);
  return lane;
}

template <class T>
auto printable(const T& value) {
  if constexpr (Half<T>) {
    return static_cast<float>(value);
  } else {
    return +value;
  }
}

template <class T>
Difference difference(const T& actual, const T& expected, const Tolerance& tolerance) {
  if constexpr (HasLanes<T>) {
    Difference worst;
    for (std::size_t i = 0; i < LanesOf<T>::count; ++i) {
      const Difference own = difference(lane_of(actual, i), lane_of(expected, i), tolerance);
      if (!own.is_allowed && own.size >= worst.size) worst = own;
    }
    if constexpr (LanesOf<T>::shape == Shape::complex) {
      const std::complex<long double> a = actual;
      const std::complex<long double> b = expected;
      if (const long double size = std::abs(a - b); std::isfinite(size))
        return difference_of(size, std::abs(b),
                             std::max(steps_between(actual.real(), expected.real()),
                                      steps_between(actual.imag(), expected.imag())) <= tolerance.ulp,
                             tolerance);
    }
    return worst;
  } else {
    static_assert(std::is_arithmetic_v<T> || Half<T>, "compare takes numbers, and elements made of one type of number");
    const auto a = static_cast<long double>(printable(actual));
    const auto b = static_cast<long double>(printable(expected));
    if (!std::isfinite(a) || !std::isfinite(b)) return {INFINITY, a == b || (std::isnan(a) && std::isnan(b))};
    return difference_of(std::abs(a - b), std::abs(b), steps_between(actual, expected) <= tolerance.ulp, tolerance);
  }
}

template <class T>
void print_value(std::ostream& out, const T& value) {
  if constexpr (HasLanes<T>) {
    for (std::size_t i = 0; i < LanesOf<T>::count; ++i) print_value(out << (i == 0 ? '(' : ','), lane_of(value, i));
    out << ')';
  } else {
    out << printable(value);
  }
}

template <class Cells>
auto values_of(const Cells& cells) {
  if constexpr (requires { cells.to_vector(); }) {
    return cells.to_vector();
  } else {
    return std::vector<std::ranges::range_value_t<Cells>>(std::ranges::begin(cells), std::ranges::end(cells));
  }
}

template <class Cells>
constexpr std::size_t rank_of() {
  if constexpr (requires { Cells::rank; }) {
    return Cells::rank;
  } else {
    return 0;
  }
}

template <class Cells>
void print_coordinates(std::ostream& out, const Cells& cells, std::size_t index) {
  if constexpr (rank_of<Cells>() >= 2) {
    const auto [width, height, depth] = to_axes(cells.extent(), 1);
    if (Cells::rank == 3) out << "slice " << index / width / height << ", ";
    out << "row " << index / width % height << ", column " << index % width;
  } else {
    out << "index " << index;
  }
}

}  // namespace detail

/// Compares a buffer, view or range with another, cell by cell. A range has the cells row after row.
///
/// Complex numbers are measured by the modulus, and vectors, matrices and structs of one type of number entry by entry.
template <class Actual, class Expected>
[[nodiscard]] Comparison compare(const Actual& actual, const Expected& expected, const Tolerance& tolerance = {}) {
  const auto got = detail::values_of(actual);
  const auto wanted = detail::values_of(expected);
  using T = typename decltype(got)::value_type;
  static_assert(std::is_same_v<T, typename decltype(wanted)::value_type>,
                "compare needs one element type on both sides");
  std::ostringstream out;
  if constexpr (detail::rank_of<Actual>() >= 2 && detail::rank_of<Actual>() == detail::rank_of<Expected>()) {
    if (actual.extent() != expected.extent())
      out << "the extent is " << actual.extent() << ", not " << expected.extent();
  }
  if (out.tellp() == 0 && got.size() != wanted.size())
    out << "there are " << got.size() << " cells, not " << wanted.size();
  if (out.tellp() != 0) return {std::max<std::size_t>({got.size(), wanted.size(), 1}), out.str()};

  constexpr std::size_t most_shown = 8;
  constexpr detail::ElementType type = detail::element_type_of<T>();
  out.precision((type.lane_size != 0 ? type.lane_size : type.size) <= sizeof(float) ? 9 : 17);
  const auto print = [&](const char* start, std::size_t i) {
    detail::print_coordinates(out << start, actual, i);
    detail::print_value<T>(out << ": ", got[i]);
    detail::print_value<T>(out << ", not ", wanted[i]);
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isfinite(got[i]) && std::isfinite(wanted[i]))
        out << " (" << detail::steps_between(got[i], wanted[i]) << " ULP)";
    }
  };
  Comparison result;
  long double worst_size = -1;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto [size, is_allowed] = detail::difference<T>(got[i], wanted[i], tolerance);
    if (is_allowed) continue;
    if (size > worst_size) std::tie(worst_size, result.worst) = std::pair(size, i);
    if (++result.differences <= most_shown) print("\n  ", i);
  }
  if (result.differences > 1) print("\n  the worst is ", result.worst);
  result.report =
      std::to_string(result.differences) + " of " + std::to_string(got.size()) + " cells differ" + out.str();
  return result;
}

}  // namespace simgpu
