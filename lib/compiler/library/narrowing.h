// The 16-bit formats' arithmetic. It is OpenCL C and also C++, since CUDA programs use it on the host.
#include "rounding.h"

__attribute__((noinline)) ushort __simgpu_narrow(double value, int exponent_bits, int rounding) {
  const int fraction_bits = 15 - exponent_bits;
  const uint infinity = ((1U << exponent_bits) - 1) << fraction_bits;
  const ulong bits = __builtin_bit_cast(ulong, value);
  const uint sign = (bits >> 48) & 0x8000;
  const int stored_exponent = (bits >> 52) & 0x7ff;
  const ulong fraction = bits & ((1UL << 52) - 1);
  if (stored_exponent == 0x7ff) return fraction != 0 ? 0x7fff : sign | infinity;

  const int exponent = stored_exponent - 1023 + (1 << (exponent_bits - 1)) - 1;
  const ulong significand = stored_exponent != 0 ? fraction | 1UL << 52 : fraction;
  const int shift = exponent < -10 - fraction_bits ? 63 : 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
  const uint kept = significand >> shift;
  const ulong rest = significand & ((1UL << shift) - 1), tie = 1UL << (shift - 1);
  const bool outward = rounding == (sign != 0 ? to_negative : to_positive);
  const bool up = rounding == to_nearest ? rest + (kept & 1) > tie : outward && rest != 0;
  // The leading bit of `kept`, and any carry, add to the exponent.
  const uint result = ((exponent > 1 ? exponent - 1 : 0) << fraction_bits) + kept + up;
  if (result < infinity) return sign | result;
  return sign | (rounding == to_nearest || outward ? infinity : infinity - 1);
}

float __simgpu_widen(ushort bits, int exponent_bits) {
  if (exponent_bits == bfloat_exponent_bits) return __builtin_bit_cast(float, (uint)bits << 16);
  const uint moved = (bits & 0x7fffU) << 13;
  const uint magnitude = (bits & 0x7c00) == 0x7c00
                             ? moved | 0x7f800000U
                             : __builtin_bit_cast(uint, __builtin_bit_cast(float, moved) * 0x1p112F);
  return __builtin_bit_cast(float, magnitude | (bits & 0x8000U) << 16);
}

// a * b + c for 16-bit operands, rounded to odd, so that narrowing the result rounds as if for the first time.
double __simgpu_fma_for_narrowing(double a, double b, double c) {
  const double product = a * b, sum = product + c, part = sum - product;
  const double lost = (product - (sum - part)) + (c - part);
  if (!(lost < 0 || lost > 0) || (__builtin_bit_cast(long, sum) & 1) != 0) return sum;
  return __builtin_bit_cast(double, __builtin_bit_cast(long, sum) + ((lost > 0) == (sum > 0) ? 1 : -1));
}
