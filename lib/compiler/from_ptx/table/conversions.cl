// The forms of `cvt`.
#include "table.h"

#define FROM_INTEGER(to, To, from, From)                                         \
  ulong __ptx_cvt_##to##_##from(ulong x) { return (To)(From)x; }                 \
  ulong __ptx_cvt_sat_##to##_##from(ulong x) { return convert_##To##_sat((From)x); }

#define WITH_REAL(integer, Integer, real, Real)                                                    \
  Real __ptx_cvt_##real##_##integer(ulong x) { return (Integer)x; }                                \
  Real __ptx_cvt_rz_##real##_##integer(ulong x) { return convert_##Real##_rtz((Integer)x); }       \
  Real __ptx_cvt_rm_##real##_##integer(ulong x) { return convert_##Real##_rtn((Integer)x); }       \
  Real __ptx_cvt_rp_##real##_##integer(ulong x) { return convert_##Real##_rtp((Integer)x); }       \
  TO_INTEGER(rni, rte, integer, Integer, real, Real)                                               \
  TO_INTEGER(rzi, rtz, integer, Integer, real, Real)                                               \
  TO_INTEGER(rmi, rtn, integer, Integer, real, Real)                                               \
  TO_INTEGER(rpi, rtp, integer, Integer, real, Real)
// A NaN gives 0 from a float to 32 bits or fewer, and otherwise the top bit alone.
#define TO_INTEGER(mode, suffix, integer, Integer, real, Real)                                           \
  ulong __ptx_cvt_##mode##_##integer##_##real(Real x) {                                                  \
    if (x != x && (sizeof(Real) == 8 || sizeof(Integer) == 8)) return (Integer)(1UL << (8 * sizeof(Integer) - 1)); \
    return convert_##Integer##_sat_##suffix(x);                                                          \
  }                                                                                                      \
  ulong __ptx_cvt_##mode##_sat_##integer##_##real(Real x) { return __ptx_cvt_##mode##_##integer##_##real(x); }

#define FROM_NARROW(mode, integer, type, bits) \
  ulong __ptx_cvt_##mode##_##integer##_##type(uint x) { return __ptx_cvt_##mode##_##integer##_f32(__simgpu_widen(x, bits)); }
#define WITH_NARROW(integer, Integer, type, bits)                                                        \
  uint __ptx_cvt_##type##_##integer(ulong x) { return __simgpu_narrow((Integer)x, bits, to_nearest); }   \
  uint __ptx_cvt_rz_##type##_##integer(ulong x) { return __simgpu_narrow((Integer)x, bits, to_zero); }   \
  uint __ptx_cvt_rm_##type##_##integer(ulong x) { return __simgpu_narrow((Integer)x, bits, to_negative); } \
  uint __ptx_cvt_rp_##type##_##integer(ulong x) { return __simgpu_narrow((Integer)x, bits, to_positive); } \
  FROM_NARROW(rni, integer, type, bits)                                                                  \
  FROM_NARROW(rzi, integer, type, bits)                                                                  \
  FROM_NARROW(rmi, integer, type, bits)                                                                  \
  FROM_NARROW(rpi, integer, type, bits)

#define INTEGER(name, T)               \
  FROM_INTEGER(name, T, s8, char)      \
  FROM_INTEGER(name, T, u8, uchar)     \
  FROM_INTEGER(name, T, s16, short)    \
  FROM_INTEGER(name, T, u16, ushort)   \
  FROM_INTEGER(name, T, s32, int)      \
  FROM_INTEGER(name, T, u32, uint)     \
  FROM_INTEGER(name, T, s64, long)     \
  FROM_INTEGER(name, T, u64, ulong)    \
  WITH_REAL(name, T, f32, float)       \
  WITH_REAL(name, T, f64, double)      \
  WITH_NARROW(name, T, f16, half_exponent_bits) \
  WITH_NARROW(name, T, bf16, bfloat_exponent_bits)

INTEGER(s8, char)
INTEGER(u8, uchar)
INTEGER(s16, short)
INTEGER(u16, ushort)
INTEGER(s32, int)
INTEGER(u32, uint)
INTEGER(s64, long)
INTEGER(u64, ulong)

#define REAL(type, T)                                                  \
  T __ptx_cvt_##type##_##type(T x) { return x; }                       \
  T __ptx_cvt_sat_##type##_##type(T x) { return SATURATED(x); }         \
  T __ptx_cvt_rni_##type##_##type(T x) { return rint(x); }             \
  T __ptx_cvt_rzi_##type##_##type(T x) { return trunc(x); }            \
  T __ptx_cvt_rmi_##type##_##type(T x) { return floor(x); }            \
  T __ptx_cvt_rpi_##type##_##type(T x) { return ceil(x); }
REAL(f32, float)
REAL(f64, double)

double __ptx_cvt_f64_f32(float x) { return x; }
float __ptx_cvt_f32_f64(double x) { return x; }
float __ptx_cvt_rz_f32_f64(double x) { return convert_float_rtz(x); }
float __ptx_cvt_rm_f32_f64(double x) { return convert_float_rtn(x); }
float __ptx_cvt_rp_f32_f64(double x) { return convert_float_rtp(x); }

#define FROM_FLOATS(name, value)                     \
  uint __ptx_cvt_##name##_f32(float x) { return value; } \
  uint __ptx_cvt_##name##x2_f32(float high, float low) { return __ptx_cvt_##name##_f32(high) << 16 | __ptx_cvt_##name##_f32(low); }

// `infinity` is its bits, and the largest finite number has those just below.
static uint finite(uint bits, uint infinity) { return (bits & 0x7fff) == infinity ? bits - 1 : bits; }

// `mode` is empty or ends with an underscore.
#define ROUNDED(mode, rounding, type, bits, infinity)                                                    \
  FROM_FLOATS(mode##type, __simgpu_narrow(x, bits, rounding))                                            \
  FROM_FLOATS(mode##relu_##type, __simgpu_narrow(RECTIFIED(x), bits, rounding))                          \
  FROM_FLOATS(mode##satfinite_##type, finite(__simgpu_narrow(x, bits, rounding), infinity))              \
  FROM_FLOATS(mode##relu_satfinite_##type, finite(__simgpu_narrow(RECTIFIED(x), bits, rounding), infinity)) \
  uint __ptx_cvt_##mode##sat_##type##_f32(float x) { return __simgpu_narrow(SATURATED(x), bits, rounding); } \
  uint __ptx_cvt_##mode##type##_f64(double x) { return __simgpu_narrow(x, bits, rounding); }

#define WHOLE(mode, function, type, bits) \
  uint __ptx_cvt_##mode##_##type##_##type(uint x) { return __ptx_cvt_##type##_f32(function(__simgpu_widen(x, bits))); }

#define NARROW(type, bits, infinity)                                          \
  float __ptx_cvt_f32_##type(uint x) { return __simgpu_widen(x, bits); }      \
  double __ptx_cvt_f64_##type(uint x) { return __simgpu_widen(x, bits); }     \
  ROUNDED(, to_nearest, type, bits, infinity)                                 \
  ROUNDED(rz_, to_zero, type, bits, infinity)                                 \
  ROUNDED(rm_, to_negative, type, bits, infinity)                             \
  ROUNDED(rp_, to_positive, type, bits, infinity)                             \
  WHOLE(rni, rint, type, bits)                                                \
  WHOLE(rzi, trunc, type, bits)                                               \
  WHOLE(rmi, floor, type, bits)                                               \
  WHOLE(rpi, ceil, type, bits)
NARROW(f16, half_exponent_bits, 0x7c00)
NARROW(bf16, bfloat_exponent_bits, 0x7f80)
uint __ptx_cvt_f16_bf16(uint x) { return __ptx_cvt_f16_f32(__ptx_cvt_f32_bf16(x)); }
uint __ptx_cvt_bf16_f16(uint x) { return __ptx_cvt_bf16_f32(__ptx_cvt_f32_f16(x)); }

// A tf32 is a float with 10 bits of fraction.
static uint to_tf32(float x, uint added) { return x != x ? 0x7fffe000 : (as_uint(x) + added) & ~0x1fffU; }
uint __ptx_cvt_rna_tf32_f32(float x) { return x != x ? as_uint(x) & ~0x1fffU : to_tf32(x, 0x1000); }
uint __ptx_cvt_tf32_f32(float x) { return to_tf32(x, 0xfff + (as_uint(x) >> 13 & 1)); }
uint __ptx_cvt_rz_tf32_f32(float x) { return to_tf32(x, 0); }

// Rounds to a real of 8 bits, and saturates at the one whose bits are `largest`.
static uint to_byte(float x, int fraction_bits, uint largest) {
  if (x != x) return 0x7f;
  const int bias = (1 << (6 - fraction_bits)) - 1;
  const float size = __builtin_fminf(__builtin_fabsf(x), 0x1p17F);
  const int exponent = __builtin_elementwise_max((int)(as_uint(size) >> 23) - 127, 1 - bias);
  const uint significand = __builtin_rintf(size * as_float((127 + fraction_bits - exponent) << 23));
  // The significand's leading bit, and any carry, add to the exponent.
  return as_uint(x) >> 31 << 7 | __builtin_elementwise_min(((exponent + bias - 1) << fraction_bits) + significand, largest);
}

// Each has the bits of a half with a smaller exponent, moved down.
static uint half_of_e5m2(uint x) { return __ptx_cvt_f16_f32(__ptx_cvt_f32_f16((x & 255) << 8)); }
static uint half_of_e4m3(uint x) {
  return (x & 0x7f) == 0x7f ? 0x7fff : __ptx_cvt_f16_f32(256 * __ptx_cvt_f32_f16((x & 0x80) << 8 | (x & 0x7f) << 7));
}

#define TO_BYTES(name, limit, fraction_bits, largest)                                                    \
  uint __ptx_cvt_##name##x2_f32(float high, float low) {                                                 \
    return to_byte(limit(high), fraction_bits, largest) << 8 | to_byte(limit(low), fraction_bits, largest); \
  }                                                                                                      \
  uint __ptx_cvt_##name##x2_f16x2(uint x) {                                                              \
    return __ptx_cvt_##name##x2_f32(__ptx_cvt_f32_f16(x >> 16), __ptx_cvt_f32_f16(x));                   \
  }
#define BYTES(type, fraction_bits, largest)                            \
  TO_BYTES(satfinite_##type, , fraction_bits, largest)                 \
  TO_BYTES(satfinite_relu_##type, RECTIFIED, fraction_bits, largest)   \
  uint __ptx_cvt_f16x2_##type##x2(uint x) { return half_of_##type(x >> 8) << 16 | half_of_##type(x); }
BYTES(e4m3, 3, 0x7e)
BYTES(e5m2, 2, 0x7b)

// The two saturated values go below what is left of `rest`.
static uint packed(int high, int low, uint rest, int bits, bool is_signed) {
  const int mask = (1 << bits) - 1, least = is_signed ? -(1 << (bits - 1)) : 0;
  const uint upper = __builtin_elementwise_min(__builtin_elementwise_max(high, least), least + mask) & mask;
  const uint lower = __builtin_elementwise_min(__builtin_elementwise_max(low, least), least + mask) & mask;
  return (rest << bits | upper) << bits | lower;
}

#define PACK(bits)                                                                                                  \
  uint __ptx_cvt_pack_sat_s##bits##_s32_b32(int high, int low, uint rest) { return packed(high, low, rest, bits, true); } \
  uint __ptx_cvt_pack_sat_u##bits##_s32_b32(int high, int low, uint rest) { return packed(high, low, rest, bits, false); }
PACK(2)
PACK(4)
PACK(8)
uint __ptx_cvt_pack_sat_s16_s32(int high, int low) { return packed(high, low, 0, 16, true); }
uint __ptx_cvt_pack_sat_u16_s32(int high, int low) { return packed(high, low, 0, 16, false); }
