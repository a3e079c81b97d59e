// Floating-point instructions. The approximate ones are as accurate as OpenCL's precise functions.
#include "table.h"

float __ptx_flush_subnormal(float x) { return __builtin_fabsf(x) < FLT_MIN ? __builtin_copysignf(0, x) : x; }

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
  OP_3(fma_##mode##_##type, T, __simgpu_runtime_rounded_##T('f', letter, a, b, c))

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
OP_1(sin_f32, float, sin(a))
OP_1(cos_f32, float, cos(a))
OP_1(tanh_f32, float, tanh(a))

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

#define NARROW(type, bits)                                                                                \
  NARROW_OP(add_##type, bits, (uint x, uint y), (x, y, 0), a + b)                                         \
  NARROW_OP(sub_##type, bits, (uint x, uint y), (x, y, 0), a - b)                                         \
  NARROW_OP(mul_##type, bits, (uint x, uint y), (x, y, 0), a* b)                                          \
  NARROW_OP(min_##type, bits, (uint x, uint y), (x, y, 0), __builtin_fmin(a, b))                          \
  NARROW_OP(max_##type, bits, (uint x, uint y), (x, y, 0), __builtin_fmax(a, b))                          \
  NARROW_OP(fma_##type, bits, (uint x, uint y, uint z), (x, y, z), __simgpu_fma_for_narrowing(a, b, c))   \
  NARROW_OP(neg_##type, bits, (uint x), (x, 0, 0), -a)                                                    \
  NARROW_OP(abs_##type, bits, (uint x), (x, 0, 0), __builtin_fabs(a))                                     \
  NARROW_OP(ex2_##type, bits, (uint x), (x, 0, 0), exp2(a))                                               \
  NARROW_OP(tanh_##type, bits, (uint x), (x, 0, 0), tanh(a))

NARROW(f16, half_exponent_bits)
NARROW(bf16, bfloat_exponent_bits)
float __ptx_flushed_rsqrt(float x) { return 1 / __builtin_sqrtf(__ptx_flush_subnormal(x)); }
