// CUDA's 8-bit floating-point types. They only convert.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// E4M3 has no infinity, and one NaN of each sign. E5M2 is the upper byte of a half.
__SIMGPU_BOTH __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturation,
                                                        __nv_fp8_interpretation_t kind) {
  if (x != x) return 0x7f;
  const int digits = kind == __NV_E4M3 ? 3 : 2, least_exponent = kind == __NV_E4M3 ? -6 : -14;
  const int greatest = kind == __NV_E4M3 ? 0x7e : 0x7b, sign = __builtin_signbit(x) ? 0x80 : 0;
  const double size = fmin(fabs(x), 1048576.);
  const int exponent = size < ldexp(1., least_exponent) ? least_exponent : ilogb(size);
  // A significand that rounds up to the next power of two carries into the exponent.
  const int bits = ((exponent - least_exponent) << digits) + int(rint(ldexp(size, digits - exponent)));
  if (bits <= greatest) return sign | bits;
  return sign | (saturation == __NV_SATFINITE ? greatest : greatest + 1);
}

__SIMGPU_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t kind) {
  const int size = x & 0x7f;
  if (size > (kind == __NV_E4M3 ? 0x7e : 0x7c)) return {0x7fff};
  if (kind == __NV_E5M2) return {(unsigned short)(x << 8)};
  const float value = size < 8 ? size / 512.F : ldexpf(8 + size % 8, size / 8 - 10);
  return __half(x < 0x80 ? value : -value);
}

__SIMGPU_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw(x & 0xff, kind).x, __nv_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

#define __SIMGPU_TO_FP8(name, One, Two, ...)                                                                           \
  __VA_ARGS__                                                                                                          \
  __SIMGPU_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Two x, __nv_saturation_t saturation,                  \
                                                                 __nv_fp8_interpretation_t kind) {                     \
    return __nv_cvt_##name##_to_fp8(One{x.x}, saturation, kind) | __nv_cvt_##name##_to_fp8(One{x.y}, saturation, kind) \
                                                                      << 8;                                            \
  }
#define __SIMGPU_NARROW_TO_FP8(name, One, Two, Value)                                                \
  __SIMGPU_TO_FP8(                                                                                   \
      name, One, Two,                                                                                \
      __SIMGPU_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(One x, __nv_saturation_t saturation, \
                                                                __nv_fp8_interpretation_t kind) {    \
        return __nv_cvt_double_to_fp8(float(Value(x)), saturation, kind);                            \
      })
__SIMGPU_TO_FP8(double, double, double2, )
__SIMGPU_NARROW_TO_FP8(float, float, float2, float)
__SIMGPU_NARROW_TO_FP8(halfraw, __half_raw, __half2_raw, __half)
__SIMGPU_NARROW_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)
#undef __SIMGPU_NARROW_TO_FP8
#undef __SIMGPU_TO_FP8

#define __SIMGPU_FP8(name, kind)                                                                                       \
  struct __nv_fp8_##name {                                                                                             \
    __nv_fp8_storage_t __x;                                                                                            \
                                                                                                                       \
    __nv_fp8_##name() = default;                                                                                       \
    template <class T, class = decltype(double(*(T*)nullptr))>                                                         \
    explicit __SIMGPU_BOTH __nv_fp8_##name(T x) : __x(__nv_cvt_double_to_fp8(double(x), __NV_SATFINITE, kind)) {}      \
    template <class T, class = decltype(static_cast<T>(0.F))>                                                          \
    explicit __SIMGPU_BOTH operator T() const {                                                                        \
      return static_cast<T>(__half(__nv_cvt_fp8_to_halfraw(__x, kind)));                                               \
    }                                                                                                                  \
    explicit __SIMGPU_BOTH operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, kind); }                      \
    explicit __SIMGPU_BOTH operator __nv_bfloat16() const { return float(*this); }                                     \
  };                                                                                                                   \
  struct __nv_fp8x2_##name {                                                                                           \
    __nv_fp8x2_storage_t __x;                                                                                          \
                                                                                                                       \
    __nv_fp8x2_##name() = default;                                                                                     \
    template <class Two, class = decltype(Two::y)>                                                                     \
    explicit __SIMGPU_BOTH __nv_fp8x2_##name(Two x) : __x(__nv_fp8_##name(x.x).__x | __nv_fp8_##name(x.y).__x << 8) {} \
    explicit __SIMGPU_BOTH operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); }                  \
    explicit __SIMGPU_BOTH operator float2() const { return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kind)); }   \
  };                                                                                                                   \
  struct __nv_fp8x4_##name {                                                                                           \
    __nv_fp8x4_storage_t __x;                                                                                          \
                                                                                                                       \
    __nv_fp8x4_##name() = default;                                                                                     \
    template <class Two>                                                                                               \
    __SIMGPU_BOTH __nv_fp8x4_##name(Two low, Two high)                                                                 \
        : __x(__nv_fp8x2_##name(low).__x | unsigned(__nv_fp8x2_##name(high).__x) << 16) {}                             \
    template <class Four, class = decltype(Four::w)>                                                                   \
    explicit __SIMGPU_BOTH __nv_fp8x4_##name(Four x) : __nv_fp8x4_##name(double2{x.x, x.y}, double2{x.z, x.w}) {}      \
    explicit __SIMGPU_BOTH operator float4() const {                                                                   \
      const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, kind));                               \
      const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, kind));                                 \
      return {low.x, low.y, high.x, high.y};                                                                           \
    }                                                                                                                  \
  };
__SIMGPU_FP8(e4m3, __NV_E4M3)
__SIMGPU_FP8(e5m2, __NV_E5M2)
#undef __SIMGPU_FP8

// E8M0 is a power of two, which scales a block of narrow values. It has no sign and no zero.
__SIMGPU_BOTH __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __nv_saturation_t saturation,
                                                         cudaRoundMode rounding) {
  const double size = fabs(x), exponent = logb(size) + (rounding == cudaRoundPosInf && size > exp2(logb(size)));
  return x != x ? 0xff : 127 + int(fmin(fmax(exponent, -127.), saturation == __NV_SATFINITE ? 127. : 128.));
}
__SIMGPU_BOTH __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, __nv_saturation_t saturation, cudaRoundMode rounding) {
  return __nv_cvt_double_to_e8m0(x, saturation, rounding);
}
__SIMGPU_BOTH __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw x, __nv_saturation_t saturation,
                                                              cudaRoundMode rounding) {
  return __nv_cvt_float_to_e8m0(__nv_bfloat16(x), saturation, rounding);
}
__SIMGPU_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {(unsigned short)(x == 0xff ? 0x7fff : x == 0 ? 0x40 : x << 7)};
}

struct __nv_fp8_e8m0 {
  __nv_fp8_storage_t __x;

  __nv_fp8_e8m0() = default;
  template <class T, class = decltype(double(*(T*)nullptr))>
  explicit __SIMGPU_BOTH __nv_fp8_e8m0(T x)
      : __x(__nv_cvt_double_to_e8m0(double(x), __NV_SATFINITE, cudaRoundPosInf)) {}
  template <class T, class = decltype(static_cast<T>(0.F))>
  explicit __SIMGPU_BOTH operator T() const {
    return static_cast<T>(__nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(__x)));
  }
};
