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
#define TO_INTEGER(mode, suffix, integer, Integer, real, Real)                                           \
  ulong __ptx_cvt_##mode##_##integer##_##real(Real x) { return convert_##Integer##_sat_##suffix(x); }    \
  ulong __ptx_cvt_##mode##_sat_##integer##_##real(Real x) { return convert_##Integer##_sat_##suffix(x); }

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
  WITH_REAL(name, T, f64, double)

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
  T __ptx_cvt_sat_##type##_##type(T x) { return x > 0 ? (x < 1 ? x : 1) : 0; } \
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

#define NARROW(type, bits)                                                                      \
  float __ptx_cvt_f32_##type(uint x) { return __simgpu_widen(x, bits); }                        \
  uint __ptx_cvt_##type##_f32(float x) { return __simgpu_narrow(x, bits, to_nearest); }         \
  uint __ptx_cvt_##type##_f64(double x) { return __simgpu_narrow(x, bits, to_nearest); }        \
  uint __ptx_cvt_rz_##type##_f32(float x) { return __simgpu_narrow(x, bits, to_zero); }         \
  uint __ptx_cvt_##type##x2_f32(float high, float low) {                                        \
    return __ptx_cvt_##type##_f32(high) << 16 | __ptx_cvt_##type##_f32(low);                    \
  }
NARROW(f16, half_exponent_bits)
NARROW(bf16, bfloat_exponent_bits)
