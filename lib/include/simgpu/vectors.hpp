/// The host's forms of the kernels' vector types.
#pragma once

#include <simgpu/element_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace simgpu {

/// A vector with OpenCL C's size and alignment, so that one of three lanes takes the room of four. Up to four lanes are
/// named `x`, `y`, `z` and `w`, and more are in `s`.
template <class T, std::size_t Lanes>
struct alignas(Lanes * sizeof(T)) Vector {
  std::array<T, Lanes> s;
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 3> {
  T x, y, z;
  bool operator==(const Vector&) const = default;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 4> {
  T x, y, z, w;
  bool operator==(const Vector&) const = default;
};

/// Three lanes with no padding, as in CUDA C++ and Eigen.
template <class T>
struct PackedVector3 {
  T x, y, z;
  bool operator==(const PackedVector3&) const = default;
};

template <class T, std::size_t Size>
struct detail::LanesOf<Vector<T, Size>> : detail::Lanes<T, Size> {};
template <class T>
struct detail::LanesOf<PackedVector3<T>> : detail::Lanes<T, 3> {};

// `float2`, `float3`, `packed_float3`, `float4`, `float8`, `float16`, and the same for each other type.
#define SIMGPU_VECTORS(name, T)              \
  using name##2 = Vector<T, 2>;              \
  using name##3 = Vector<T, 3>;              \
  using packed_##name##3 = PackedVector3<T>; \
  using name##4 = Vector<T, 4>;              \
  using name##8 = Vector<T, 8>;              \
  using name##16 = Vector<T, 16>
SIMGPU_VECTORS(char, std::int8_t);
SIMGPU_VECTORS(uchar, std::uint8_t);
SIMGPU_VECTORS(short, std::int16_t);
SIMGPU_VECTORS(ushort, std::uint16_t);
SIMGPU_VECTORS(int, std::int32_t);
SIMGPU_VECTORS(uint, std::uint32_t);
SIMGPU_VECTORS(long, std::int64_t);
SIMGPU_VECTORS(ulong, std::uint64_t);
SIMGPU_VECTORS(float, float);
SIMGPU_VECTORS(double, double);
#undef SIMGPU_VECTORS

}  // namespace simgpu
