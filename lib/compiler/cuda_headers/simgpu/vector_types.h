// CUDA's vector types and dim3.
#pragma once

#define __SIMGPU_VECTOR(name, alignment, members, parameters, ...) \
  typedef struct __align__(alignment) name {                       \
    members;                                                       \
  } name;                                                          \
  __SIMGPU_BOTH name make_##name parameters {                      \
    const name made = {__VA_ARGS__};                               \
    return made;                                                   \
  }
#define __SIMGPU_FOUR(name, T, alignment) \
  __SIMGPU_VECTOR(name, alignment, T x; T y; T z; T w, (T x, T y, T z, T w), x, y, z, w)

// A pair is aligned to its size and four to theirs, up to 16 bytes. Three are aligned as one.
#define __SIMGPU_VECTORS(name, T)                                              \
  __SIMGPU_VECTOR(name##1, sizeof(T), T x, (T x), x)                           \
  __SIMGPU_VECTOR(name##2, 2 * sizeof(T), T x; T y, (T x, T y), x, y)          \
  __SIMGPU_VECTOR(name##3, sizeof(T), T x; T y; T z, (T x, T y, T z), x, y, z) \
  __SIMGPU_FOUR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
// Four 8-byte elements also come with the alignment in the name.
#define __SIMGPU_WIDE_VECTORS(name, T) \
  __SIMGPU_VECTORS(name, T)            \
  __SIMGPU_FOUR(name##4_16a, T, 16)    \
  __SIMGPU_FOUR(name##4_32a, T, 32)

__SIMGPU_VECTORS(char, signed char)
__SIMGPU_VECTORS(uchar, unsigned char)
__SIMGPU_VECTORS(short, short)
__SIMGPU_VECTORS(ushort, unsigned short)
__SIMGPU_VECTORS(int, int)
__SIMGPU_VECTORS(uint, unsigned)
__SIMGPU_VECTORS(float, float)
__SIMGPU_WIDE_VECTORS(long, long)
__SIMGPU_WIDE_VECTORS(ulong, unsigned long)
__SIMGPU_WIDE_VECTORS(longlong, long long)
__SIMGPU_WIDE_VECTORS(ulonglong, unsigned long long)
__SIMGPU_WIDE_VECTORS(double, double)
#undef __SIMGPU_WIDE_VECTORS
#undef __SIMGPU_VECTORS
#undef __SIMGPU_FOUR
#undef __SIMGPU_VECTOR

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
