// CUDA's vector types and dim3.
#pragma once

// A pair is aligned to its size and four to theirs, up to 16 bytes. Three are aligned as one.
#define __SIMGPU_VECTORS(name, T)                                                 \
  struct name##1 { T x; };                                                        \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                  \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  __SIMGPU_BOTH name##1 make_##name##1(T x) { return {x}; }                       \
  __SIMGPU_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }               \
  __SIMGPU_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }       \
  __SIMGPU_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__SIMGPU_VECTORS(char, signed char)
__SIMGPU_VECTORS(uchar, unsigned char)
__SIMGPU_VECTORS(short, short)
__SIMGPU_VECTORS(ushort, unsigned short)
__SIMGPU_VECTORS(int, int)
__SIMGPU_VECTORS(uint, unsigned)
__SIMGPU_VECTORS(long, long)
__SIMGPU_VECTORS(ulong, unsigned long)
__SIMGPU_VECTORS(longlong, long long)
__SIMGPU_VECTORS(ulonglong, unsigned long long)
__SIMGPU_VECTORS(float, float)
__SIMGPU_VECTORS(double, double)
#undef __SIMGPU_VECTORS

// Four 8-byte elements, with the alignment in the name.
#define __SIMGPU_WIDE_VECTORS(name, T)                                                      \
  struct __align__(16) name##4_16a { T x, y, z, w; };                                       \
  struct __align__(32) name##4_32a { T x, y, z, w; };                                       \
  __SIMGPU_BOTH name##4_16a make_##name##4_16a(T x, T y, T z, T w) { return {x, y, z, w}; } \
  __SIMGPU_BOTH name##4_32a make_##name##4_32a(T x, T y, T z, T w) { return {x, y, z, w}; }

__SIMGPU_WIDE_VECTORS(long, long)
__SIMGPU_WIDE_VECTORS(ulong, unsigned long)
__SIMGPU_WIDE_VECTORS(longlong, long long)
__SIMGPU_WIDE_VECTORS(ulonglong, unsigned long long)
__SIMGPU_WIDE_VECTORS(double, double)
#undef __SIMGPU_WIDE_VECTORS

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
