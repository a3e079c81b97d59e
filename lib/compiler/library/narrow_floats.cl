// The half and bfloat16 formats, in integer arithmetic so that every target and rounding mode gives the same bits.
#include "library.h"

__attribute__((noinline)) ushort __simgpu_narrow(double value, int exponent_bits, int rounding) {
  const int fraction_bits = 15 - exponent_bits;
  const uint infinity = ((1U << exponent_bits) - 1) << fraction_bits;
  const ulong bits = as_ulong(value);
  const uint sign = (bits >> 48) & 0x8000;
  const int stored_exponent = (bits >> 52) & 0x7ff;
  const ulong fraction = bits & ((1UL << 52) - 1);
  if (stored_exponent == 0x7ff) return fraction != 0 ? 0x7fff : sign | infinity;

  const int exponent = stored_exponent - 1023 + (1 << (exponent_bits - 1)) - 1;
  const ulong significand = stored_exponent != 0 ? fraction | 1UL << 52 : fraction;
  const int shift = __builtin_elementwise_min(52 - fraction_bits + __builtin_elementwise_max(1 - exponent, 0), 63);
  const uint kept = significand >> shift;
  const ulong rest = significand & ((1UL << shift) - 1), tie = 1UL << (shift - 1);
  const bool outward = rounding == (sign != 0 ? to_negative : to_positive);
  const bool up = rounding == to_nearest ? rest + (kept & 1) > tie : outward && rest != 0;
  // The leading bit of `kept`, and any carry, add to the exponent.
  const uint result = (__builtin_elementwise_max(exponent - 1, 0) << fraction_bits) + kept + up;
  if (result < infinity) return sign | result;
  return sign | (rounding == to_nearest || outward ? infinity : infinity - 1);
}

float __simgpu_widen(ushort bits, int exponent_bits) {
  if (exponent_bits == bfloat_exponent_bits) return as_float((uint)bits << 16);
  const uint moved = (bits & 0x7fffU) << 13;
  const uint magnitude = (bits & 0x7c00) == 0x7c00 ? moved | 0x7f800000U : as_uint(as_float(moved) * 0x1p112F);
  return as_float(magnitude | (bits & 0x8000U) << 16);
}

// a * b + c for 16-bit operands, rounded to odd, so that narrowing the result rounds as if for the first time.
double __simgpu_fma_for_narrowing(double a, double b, double c) {
  const double product = a * b, sum = product + c, part = sum - product;
  const double lost = (product - (sum - part)) + (c - part);
  if (!(lost < 0 || lost > 0) || (as_long(sum) & 1) != 0) return sum;
  return as_double(as_long(sum) + ((lost > 0) == (sum > 0) ? 1 : -1));
}

#define WIDEN(bits) __simgpu_widen(bits, half_exponent_bits)
#define NARROW(value, rounding) __simgpu_narrow(value, half_exponent_bits, rounding)

// `vloada` and `vstorea` need the alignment of a whole vector, and three lanes take the room of four.
#define VECTOR_LOADS(N, space)                                                                                \
  BUILTIN float##N vload_half##N(size_t index, const space half* data) {                                      \
    const ushort##N bits = vload##N(index, (const space ushort*)data);                                        \
    LANEWISE(float, N, WIDEN(bits[i]))                                                                        \
  }                                                                                                           \
  BUILTIN float##N vloada_half##N(size_t index, const space half* data) {                                     \
    const ushort##N bits = ((const space ushort##N*)data)[index];                                             \
    LANEWISE(float, N, WIDEN(bits[i]))                                                                        \
  }

#define LOADS(space)                                                                                              \
  BUILTIN float vload_half(size_t index, const space half* data) { return WIDEN(((const space ushort*)data)[index]); } \
  EACH_VECTOR_WIDTH(VECTOR_LOADS, space)

LOADS(global)
LOADS(local)
LOADS(private)
LOADS(constant)

#define NARROW_VECTOR(N, T) \
  static BUILTIN ushort##N narrow(T##N value, int rounding) LANEWISE(ushort, N, NARROW(value[i], rounding))
EACH_VECTOR_WIDTH(NARROW_VECTOR, float)
EACH_VECTOR_WIDTH(NARROW_VECTOR, double)

#define VECTOR_STORES(N, T, space, suffix, rounding)                                  \
  BUILTIN void vstore_half##N##suffix(T##N value, size_t index, space half* data) {   \
    vstore##N(narrow(value, rounding), index, (space ushort*)data);                   \
  }                                                                                   \
  BUILTIN void vstorea_half##N##suffix(T##N value, size_t index, space half* data) {  \
    ((space ushort##N*)data)[index] = narrow(value, rounding);                        \
  }

#define STORES_ROUNDED(T, space, suffix, rounding)                            \
  BUILTIN void vstore_half##suffix(T value, size_t index, space half* data) { \
    ((space ushort*)data)[index] = NARROW(value, rounding);                   \
  }                                                                           \
  EACH_VECTOR_WIDTH(VECTOR_STORES, T, space, suffix, rounding)

#define STORES_IN(T, space)                   \
  STORES_ROUNDED(T, space, , to_nearest)      \
  STORES_ROUNDED(T, space, _rte, to_nearest)  \
  STORES_ROUNDED(T, space, _rtz, to_zero)     \
  STORES_ROUNDED(T, space, _rtn, to_negative) \
  STORES_ROUNDED(T, space, _rtp, to_positive)

#define STORES(T) STORES_IN(T, global) STORES_IN(T, local) STORES_IN(T, private)
EACH_REAL(STORES)
