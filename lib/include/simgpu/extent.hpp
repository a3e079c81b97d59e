#pragma once

#include <simgpu/error.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <ostream>
#include <string>
#include <tuple>
#include <type_traits>

namespace simgpu {

/// A `std::size_t` that any integer type initialises without narrowing. A negative one is `Errc::invalid_argument`.
class Count {
 public:
  constexpr Count() = default;

  template <class Integer>
    requires std::integral<Integer> || std::is_enum_v<Integer>
  constexpr Count(Integer value) : value_(static_cast<std::size_t>(value)) {
    if constexpr (std::is_signed_v<Integer>) {
      if (value < 0) throw Error(Errc::invalid_argument, "a size or offset is negative: " + std::to_string(value));
    }
  }

  constexpr operator std::size_t() const noexcept { return value_; }

 private:
  std::size_t value_ = 0;
};

/// The size of a 2-D buffer or view, in cells.
struct Extent2D {
  Count height{}, width{};
  bool operator==(const Extent2D&) const = default;
};

/// The size of a 3-D buffer or view, in cells.
struct Extent3D {
  Count depth{}, height{}, width{};
  bool operator==(const Extent3D&) const = default;
};

/// A cell's place in two dimensions.
struct Offset2D {
  Count row{}, column{};
  bool operator==(const Offset2D&) const = default;
};

/// A cell's place in three dimensions.
struct Offset3D {
  Count slice{}, row{}, column{};
  bool operator==(const Offset3D&) const = default;
};

/// Prints such as "2x3", height first.
inline std::ostream& operator<<(std::ostream& out, const Extent2D& extent) {
  return out << extent.height << 'x' << extent.width;
}

/// Prints such as "4x2x3", depth first.
inline std::ostream& operator<<(std::ostream& out, const Extent3D& extent) {
  return out << extent.depth << 'x' << extent.height << 'x' << extent.width;
}

/// `Count`, `Extent2D` or `Extent3D`.
template <std::size_t Rank>
using Extent = std::tuple_element_t<Rank - 1, std::tuple<Count, Extent2D, Extent3D>>;

/// `Count`, `Offset2D` or `Offset3D`.
template <std::size_t Rank>
using Offset = std::tuple_element_t<Rank - 1, std::tuple<Count, Offset2D, Offset3D>>;

namespace detail {

/// An extent or an offset of any rank, with the width first.
using Axes = std::array<std::size_t, 3>;

/// `absent` stands for the axes that the rank lacks.
constexpr Axes to_axes(Count count, std::size_t absent) { return {count, absent, absent}; }
constexpr Axes to_axes(Extent2D extent, std::size_t absent) { return {extent.width, extent.height, absent}; }
constexpr Axes to_axes(Extent3D extent, std::size_t /*absent*/) { return {extent.width, extent.height, extent.depth}; }
constexpr Axes to_axes(Offset2D offset, std::size_t absent) { return {offset.column, offset.row, absent}; }
constexpr Axes to_axes(Offset3D offset, std::size_t /*absent*/) { return {offset.column, offset.row, offset.slice}; }

template <std::size_t Rank>
constexpr auto to_extent(const Axes& axes) {
  if constexpr (Rank == 1) {
    return axes[0];
  } else if constexpr (Rank == 2) {
    return Extent2D{axes[1], axes[0]};
  } else {
    return Extent3D{axes[2], axes[1], axes[0]};
  }
}

constexpr std::size_t cells_in(const Axes& extent) { return extent[0] * extent[1] * extent[2]; }

}  // namespace detail

}  // namespace simgpu
