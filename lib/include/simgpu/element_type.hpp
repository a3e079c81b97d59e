#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace simgpu::detail {

/// As much of a host or kernel type as arguments are checked by.
struct ElementType {
  enum class Kind : std::uint8_t { opaque, boolean, signed_integer, unsigned_integer, floating };
  Kind kind = Kind::opaque;
  std::size_t size = 0;
  std::size_t lane_size = 0;  ///< Set for one of the host's vectors, whose `kind` is a lane's.
};

/// Has a `type` if `T` is a vector.
template <class T>
struct LaneOf {};

template <class T>
constexpr ElementType element_type_of() {
  using Kind = ElementType::Kind;
  if constexpr (std::is_enum_v<T>) {
    return element_type_of<std::underlying_type_t<T>>();
  } else if constexpr (requires { typename LaneOf<T>::type; }) {
    return {element_type_of<typename LaneOf<T>::type>().kind, sizeof(T), sizeof(typename LaneOf<T>::type)};
  } else if constexpr (std::is_same_v<T, bool>) {
    return {Kind::boolean, sizeof(T)};
  } else if constexpr (std::is_integral_v<T>) {
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
  } else {
    return {std::is_floating_point_v<T> ? Kind::floating : Kind::opaque, sizeof(T)};
  }
}

}  // namespace simgpu::detail
