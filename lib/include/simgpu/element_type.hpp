/// What simgpu can tell of the numbers in a host's type.
#pragma once

#include <simgpu/half.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

struct __half;
namespace Eigen {
struct half;
}  // namespace Eigen

namespace simgpu::detail {

/// As much of a host or kernel type as arguments are checked by.
struct ElementType {
  enum class Kind : std::uint8_t { opaque, boolean, signed_integer, unsigned_integer, floating };

  Kind kind = Kind::opaque;
  std::size_t size = 0;
  std::size_t lane_size = 0;  ///< Set for a host's type that has lanes, whose `kind` is then a lane's.

  bool operator==(const ElementType&) const = default;
};

template <class T>
concept Half = std::is_same_v<T, half> || std::is_same_v<T, ::__half> || std::is_same_v<T, Eigen::half>
#if defined(__FLT16_MAX__) && !defined(__CUDACC__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
               || std::is_same_v<T, _Float16>
#endif
    ;

/// What a type's lanes make up, which decides what its product is.
enum class Shape : std::uint8_t { number, vector, complex, matrix, opaque };

template <class Lane, std::size_t lane_count, Shape own_shape = Shape::vector>
struct Lanes {
  using type = Lane;
  static constexpr std::size_t count = lane_count;
  static constexpr Shape shape = own_shape;
};

/// Has the members of `Lanes` if `T` is several numbers of one type, one after another.
template <class T>
struct LanesOf {};

template <class T>
concept HasLanes = requires { typename LanesOf<T>::type; };

template <class T>
struct LanesOf<std::complex<T>> : Lanes<T, 2, Shape::complex> {};

/// Eigen's matrices and arrays of a fixed size, told without its headers.
template <class T>
  requires(T::SizeAtCompileTime > 0 && sizeof(T) == T::SizeAtCompileTime * sizeof(typename T::Scalar) &&
           std::is_same_v<T, typename T::PlainObject>)
struct LanesOf<T>
    : Lanes<typename T::Scalar, T::SizeAtCompileTime, T::IsVectorAtCompileTime ? Shape::vector : Shape::matrix> {};

/// Initialises a `Lane` and nothing else.
template <class Lane, std::size_t>
struct OnlyLane {
  template <std::same_as<Lane> Same>
  operator Same() const;
};

template <class T, class Lane, std::size_t... each>
constexpr bool is_filled_by(std::index_sequence<each...> /*unused*/) {
  return requires { T{OnlyLane<Lane, each>{}...}; };
}

/// The first of the types of which aggregate initialisation takes as many as fill the struct, or else `void`.
template <class T, class Lane = void, class... Others>
constexpr auto member_type() {
  if constexpr (std::is_void_v<Lane>) {
    return std::type_identity<void>{};
  } else if constexpr (sizeof(T) % sizeof(Lane) == 0 &&
                       // NOLINTNEXTLINE(bugprone-sizeof-expression)
                       is_filled_by<T, Lane>(std::make_index_sequence<sizeof(T) / sizeof(Lane)>{})) {
    return std::type_identity<Lane>{};
  } else {
    return member_type<T, Others...>();
  }
}

template <class T>
using MemberType = typename decltype(member_type<T, float, double, int, unsigned, long, unsigned long, long long,
                                                 unsigned long long>())::type;

/// A plain struct whose members, at any depth, are all of one such type.
template <class T>
  requires(std::is_class_v<T> && std::is_aggregate_v<T> && sizeof(T) <= 256 && !std::is_void_v<MemberType<T>>)
struct LanesOf<T> : Lanes<MemberType<T>, sizeof(T) / sizeof(MemberType<T>)> {};

template <class T>
constexpr ElementType element_type_of() {
  using Kind = ElementType::Kind;
  if constexpr (std::is_enum_v<T>) {
    return element_type_of<std::underlying_type_t<T>>();
  } else if constexpr (Half<T>) {
    return {Kind::floating, sizeof(T)};
  } else if constexpr (HasLanes<T>) {
    constexpr ElementType lane = element_type_of<typename LanesOf<T>::type>();
    return {lane.kind, sizeof(T), lane.lane_size != 0 || lane.kind == Kind::opaque ? lane.lane_size : lane.size};
  } else if constexpr (std::is_same_v<T, bool>) {
    return {Kind::boolean, sizeof(T)};
  } else if constexpr (std::is_integral_v<T>) {
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
  } else {
    return {std::is_floating_point_v<T> ? Kind::floating : Kind::opaque, sizeof(T)};
  }
}

/// Whether a copy of the bytes is a copy of the value. Eigen's fixed-size types, and structs of them, have copy
/// constructors of their own and are such all the same. What owns memory has a destructor, and Eigen's maps and
/// expressions, which refer to the host's memory, cannot be made by default.
template <class T>
concept Bytewise =
    std::is_trivially_copyable_v<T> || (std::is_trivially_destructible_v<T> && std::is_default_constructible_v<T> &&
                                        std::is_copy_assignable_v<T> && !std::is_polymorphic_v<T>);

}  // namespace simgpu::detail
