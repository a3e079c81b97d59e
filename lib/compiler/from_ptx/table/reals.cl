// Floating-point instructions. The approximate ones are as accurate as OpenCL's precise functions.
#include "table.h"

float __ptx_flush_subnormal(float x) { return __builtin_fabsf(x) < FLT_MIN ? __builtin_copysignf(0, x) : x; }

double __ptx_flush_double(double x) { return __builtin_fabs(x) < DBL_MIN ? __builtin_copysign(0, x) : x; }

uint __ptx_flush_halves(uint x) { return x & ((x & 0x7c00) != 0 ? ~0U : ~0x3ffU) & ((x & 0x7c000000) != 0 ? ~0U : ~0x3ff0000U); }

#define UNLESS_NAN(a, b, value) (a != a || b != b ? as_float(0x7fffffff) : value)
// `choose` is __builtin_fmin or __builtin_fmax.
#define WITH_BOTH_SIGNS(a, b, choose)                                                       \
  UNLESS_NAN(choose(a, b), 0,                                                               \
             __builtin_copysign(choose(__builtin_fabs(a), __builtin_fabs(b)), __builtin_copysign(1, a) * __builtin_copysign(1, b)))

#define OP_1(name, T, value) T __ptx_##name(T a) { return value; }
#define OP_2(name, T, value) T __ptx_##name(T a, T b) { return value; }
#define OP_3(name, T, value) T __ptx_##name(T a, T b, T c) { return value; }
#define TEST(name, type, T, value) uint __ptx_setp_##name##_##type(T a, T b) { return value; }

#define DIRECTED(mode, letter, type, T)                                                  \
  OP_2(add_##mode##_##type, T, __simgpu_runtime_rounded_##T('+', letter, a, b, 0))       \
  OP_2(sub_##mode##_##type, T, __simgpu_runtime_rounded_##T('+', letter, a, -b, 0))      \
  OP_2(mul_##mode##_##type, T, __simgpu_runtime_rounded_##T('*', letter, a, b, 0))       \
  OP_2(div_##mode##_##type, T, __simgpu_runtime_rounded_##T('/', letter, a, b, 0))       \
  OP_1(rcp_##mode##_##type, T, __simgpu_runtime_rounded_##T('/', letter, 1, a, 0))       \
  OP_1(sqrt_##mode##_##type, T, __simgpu_runtime_rounded_##T('s', letter, a, 0, 0))      \
  OP_3(fma_##mode##_##type, T, __simgpu_runtime_rounded_##T('f', letter, a, b, c))       \
  OP_3(mad_##mode##_##type, T, __simgpu_runtime_rounded_##T('f', letter, a, b, c))

#define COMPARISON(name, type, T, symbol)                  \
  TEST(name, type, T, a symbol b && a == a && b == b)      \
  TEST(name##u, type, T, a symbol b || a != a || b != b)

#define REAL(type, T)                                                                    \
  OP_2(add_##type, T, a + b)                                                             \
  OP_2(sub_##type, T, a - b)                                                             \
  OP_2(mul_##type, T, a* b)                                                              \
  OP_2(div_##type, T, a / b)                                                             \
  OP_3(fma_##type, T, __builtin_elementwise_fma(a, b, c))                                \
  OP_3(mad_##type, T, __builtin_elementwise_fma(a, b, c))                                \
  OP_1(rcp_##type, T, 1 / a)                                                             \
  OP_1(sqrt_##type, T, __builtin_elementwise_sqrt(a))                                    \
  OP_1(rsqrt_##type, T, 1 / __builtin_elementwise_sqrt(a))                               \
  OP_1(neg_##type, T, -a)                                                                \
  OP_1(abs_##type, T, __builtin_elementwise_abs(a))                                      \
  OP_2(min_##type, T, __builtin_elementwise_min(a, b))                                   \
  OP_2(max_##type, T, __builtin_elementwise_max(a, b))                                   \
  OP_2(copysign_##type, T, __builtin_elementwise_copysign(b, a))                         \
  MOVES_BITS(2) T __ptx_selp_##type(T a, T b, uint choice) { return (choice & 1) != 0 ? a : b; }       \
  MOVES_BITS(2) T __ptx_slct_##type##_s32(T a, T b, int c) { return c >= 0 ? a : b; }    \
  MOVES_BITS(2) T __ptx_slct_##type##_f32(T a, T b, float c) { return c >= 0 ? a : b; }  \
  uint __ptx_testp_finite_##type(T a) { return __builtin_isfinite(a); }                  \
  uint __ptx_testp_infinite_##type(T a) { return __builtin_isinf(a); }                   \
  uint __ptx_testp_number_##type(T a) { return a == a; }                                 \
  uint __ptx_testp_notanumber_##type(T a) { return a != a; }                             \
  uint __ptx_testp_normal_##type(T a) { return a == 0 || __builtin_isnormal(a); }        \
  uint __ptx_testp_subnormal_##type(T a) { return __builtin_issubnormal(a); }            \
  DIRECTED(rz, 'z', type, T)                                                             \
  DIRECTED(rm, 'm', type, T)                                                             \
  DIRECTED(rp, 'p', type, T)                                                             \
  COMPARISON(eq, type, T, ==)                                                            \
  COMPARISON(ne, type, T, !=)                                                            \
  COMPARISON(lt, type, T, <)                                                             \
  COMPARISON(le, type, T, <=)                                                            \
  COMPARISON(gt, type, T, >)                                                             \
  COMPARISON(ge, type, T, >=)                                                            \
  TEST(num, type, T, a == a && b == b)                                                   \
  TEST(nan, type, T, a != a || b != b)

REAL(f32, float)
REAL(f64, double)

OP_1(ex2_f32, float, exp2(a))
OP_1(lg2_f32, float, log2(a))
OP_1(tanh_f32, float, tanh(a))

// The GPU keeps the fraction of the angle in turns, and a large float has none.
static bool is_whole_turns(float angle) { return __builtin_isfinite(angle) && __builtin_fabsf(angle * (0.5F * M_1_PI_F)) >= 0x1p23F; }
OP_1(sin_f32, float, is_whole_turns(a) ? 0 : sin(__ptx_flush_subnormal(a)))
OP_1(cos_f32, float, is_whole_turns(a) ? 1 : cos(a))
// It multiplies by the reciprocal, which is flushed.
OP_2(div_approx_f32, float, __builtin_fabsf(b) > 0x1p126F ? a * __builtin_copysignf(0, b) : a / b)

OP_2(add_sat_f32, float, SATURATED(a + b))
OP_2(sub_sat_f32, float, SATURATED(a - b))
OP_2(mul_sat_f32, float, SATURATED(a * b))
OP_3(fma_sat_f32, float, SATURATED(__ptx_fma_f32(a, b, c)))
OP_3(mad_sat_f32, float, SATURATED(__ptx_fma_f32(a, b, c)))

#define EXTREMES(name)                                                                                     \
  OP_2(name##_NaN_f32, float, UNLESS_NAN(a, b, __builtin_f##name(a, b)))                                   \
  OP_2(name##_xorsign_abs_f32, float, WITH_BOTH_SIGNS(a, b, __builtin_f##name))                            \
  OP_2(name##_NaN_xorsign_abs_f32, float, UNLESS_NAN(a, b, WITH_BOTH_SIGNS(a, b, __builtin_f##name)))
EXTREMES(min)
EXTREMES(max)

// An operation on a 16-bit type and on pairs of it. `value` is in terms of the doubles a, b and c.
#define NARROW_LANE(name, exponent_bits, value)                                                           \
  static uint name(uint x, uint y, uint z) {                                                              \
    const double a = __simgpu_widen(x, exponent_bits), b = __simgpu_widen(y, exponent_bits),              \
                 c = __simgpu_widen(z, exponent_bits);                                                    \
    return __simgpu_narrow(value, exponent_bits, to_nearest);                                             \
  }                                                                                                       \
  static uint name##x2(uint x, uint y, uint z) { return name(x, y, z) | name(x >> 16, y >> 16, z >> 16) << 16; }
#define NARROW_OP(name, exponent_bits, parameters, arguments, value) \
  NARROW_LANE(name, exponent_bits, value)                            \
  uint __ptx_##name parameters { return name arguments; }            \
  uint __ptx_##name##x2 parameters { return name##x2 arguments; }

#define NARROW_BINARY(name, bits, value) NARROW_OP(name, bits, (uint x, uint y), (x, y, 0), value)
#define NARROW_FUSED(name, bits, limit) \
  NARROW_OP(name, bits, (uint x, uint y, uint z), (x, y, z), limit(__simgpu_fma_for_narrowing(a, b, c)))
#define NARROW_EXTREMES(name, type, bits)                                                                 \
  NARROW_BINARY(name##_NaN_##type, bits, __ptx_##name##_NaN_f32(a, b))                                    \
  NARROW_BINARY(name##_xorsign_abs_##type, bits, __ptx_##name##_xorsign_abs_f32(a, b))                    \
  NARROW_BINARY(name##_NaN_xorsign_abs_##type, bits, __ptx_##name##_NaN_xorsign_abs_f32(a, b))

// For a pair, bit 1 is the upper halves' result.
#define NARROW_TEST(name, type, bits)                                                                     \
  uint __ptx_setp_##name##_##type(uint x, uint y) {                                                       \
    return __ptx_setp_##name##_f32(__simgpu_widen(x, bits), __simgpu_widen(y, bits));                     \
  }                                                                                                       \
  uint __ptx_setp_##name##_##type##x2(uint x, uint y) {                                                   \
    return __ptx_setp_##name##_##type(x, y) | __ptx_setp_##name##_##type(x >> 16, y >> 16) << 1;          \
  }
#define NARROW_COMPARISON(name, type, bits) NARROW_TEST(name, type, bits) NARROW_TEST(name##u, type, bits)

#define NARROW(type, bits)                                                                                \
  NARROW_OP(add_##type, bits, (uint x, uint y), (x, y, 0), a + b)                                         \
  NARROW_OP(sub_##type, bits, (uint x, uint y), (x, y, 0), a - b)                                         \
  NARROW_OP(mul_##type, bits, (uint x, uint y), (x, y, 0), a* b)                                          \
  NARROW_OP(min_##type, bits, (uint x, uint y), (x, y, 0), __builtin_fmin(a, b))                          \
  NARROW_OP(max_##type, bits, (uint x, uint y), (x, y, 0), __builtin_fmax(a, b))                          \
  NARROW_OP(fma_##type, bits, (uint x, uint y, uint z), (x, y, z), __simgpu_fma_for_narrowing(a, b, c))   \
  NARROW_BINARY(add_sat_##type, bits, SATURATED(a + b))                                                   \
  NARROW_BINARY(sub_sat_##type, bits, SATURATED(a - b))                                                   \
  NARROW_BINARY(mul_sat_##type, bits, SATURATED(a * b))                                                   \
  NARROW_FUSED(fma_sat_##type, bits, SATURATED)                                                           \
  NARROW_FUSED(fma_relu_##type, bits, RECTIFIED)                                                          \
  NARROW_EXTREMES(min, type, bits)                                                                        \
  NARROW_EXTREMES(max, type, bits)                                                                        \
  NARROW_COMPARISON(eq, type, bits)                                                                       \
  NARROW_COMPARISON(ne, type, bits)                                                                       \
  NARROW_COMPARISON(lt, type, bits)                                                                       \
  NARROW_COMPARISON(le, type, bits)                                                                       \
  NARROW_COMPARISON(gt, type, bits)                                                                       \
  NARROW_COMPARISON(ge, type, bits)                                                                       \
  NARROW_TEST(num, type, bits)                                                                            \
  NARROW_TEST(nan, type, bits)                                                                            \
  NARROW_OP(neg_##type, bits, (uint x), (x, 0, 0), -a)                                                    \
  NARROW_OP(abs_##type, bits, (uint x), (x, 0, 0), __builtin_fabs(a))                                     \
  NARROW_OP(ex2_##type, bits, (uint x), (x, 0, 0), exp2(a))                                               \
  NARROW_OP(tanh_##type, bits, (uint x), (x, 0, 0), tanh(a))

NARROW(f16, half_exponent_bits)
NARROW(bf16, bfloat_exponent_bits)
float __ptx_flushed_rsqrt(float x) { return 1 / __builtin_sqrtf(__ptx_flush_subnormal(x)); }
