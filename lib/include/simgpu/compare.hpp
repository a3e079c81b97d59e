/// Comparing results in a test, with any framework.
#pragma once

#include <simgpu/extent.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <ostream>
#include <ranges>
#include <sstream>
#include <string>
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
  std::string report{};  ///< The first few differences, with their coordinates.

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
  if constexpr (std::is_floating_point_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return ulp_distance(std::bit_cast<Bits>(a), std::bit_cast<Bits>(b), sizeof(T));
  } else {
    return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
  }
}

template <class T>
bool agree(const T& actual, const T& expected, const Tolerance& tolerance) {
  if constexpr (std::is_arithmetic_v<T>) {
    const auto a = static_cast<long double>(actual);
    const auto b = static_cast<long double>(expected);
    if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
    return steps_between(actual, expected) <= tolerance.ulp ||
           std::abs(a - b) <= std::max<long double>(tolerance.absolute, tolerance.relative * std::abs(b));
  } else {
    return agree(actual.real(), expected.real(), tolerance) && agree(actual.imag(), expected.imag(), tolerance);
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

/// Compares a buffer, view or range of real, complex or whole numbers with another, cell by cell. A range has the cells
/// row after row.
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
  out.precision(std::is_same_v<T, float> || std::is_same_v<T, std::complex<float>> ? 9 : 17);
  std::size_t differences = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (detail::agree<T>(got[i], wanted[i], tolerance) || ++differences > most_shown) continue;
    detail::print_coordinates(out << "\n  ", actual, i);
    out << ": " << +got[i] << ", not " << +wanted[i];
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isfinite(got[i]) && std::isfinite(wanted[i]))
        out << " (" << detail::steps_between(got[i], wanted[i]) << " ULP)";
    }
  }
  return {differences, std::to_string(differences) + " of " + std::to_string(got.size()) + " cells differ" + out.str()};
}

}  // namespace simgpu
