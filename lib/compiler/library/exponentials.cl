// The exponentials that libclc flushes to zero, and two functions in which it is slow. With no tables, they vectorise.
#include "library.h"

// Adding this leaves a float's nearest integer in its low bits.
#define ROUNDER 0x1.8p23F

// A NaN stays one.
static float within(float x, float low, float high) {
  x = x < low ? low : x;
  return x > high ? high : x;
}

// e^r times two to the integer in `rounded`, for |r| <= ln(2) / 2. The scale comes in halves, so that only the last
// product can be subnormal.
static float scaled_exp(float r, float rounded) {
  float sum = 1.0F / 5040;
  const float taylor[] = {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1};
  _Pragma("unroll") for (int i = 0; i < 7; ++i) sum = __builtin_fmaf(sum, r, taylor[i]);
  const int n = as_int(rounded) - as_int(ROUNDER), part = n >> 1;
  return sum * as_float((part + 127) << 23) * as_float((n - part + 127) << 23);
}

BUILTIN float exp(float x) {
  x = within(x, -105, 90);
  const float rounded = __builtin_fmaf(x, M_LOG2E_F, ROUNDER), n = rounded - ROUNDER;
  return scaled_exp(__builtin_fmaf(n, (float)(M_LN2_F - M_LN2), __builtin_fmaf(n, -M_LN2_F, x)), rounded);
}

BUILTIN float exp2(float x) {
  x = within(x, -152, 129);
  const float rounded = x + ROUNDER;
  return scaled_exp((x - (rounded - ROUNDER)) * M_LN2_F, rounded);
}

BUILTIN float log(float x) {
  const bool subnormal = x < FLT_MIN;
  const int bits = as_int(subnormal ? x * 0x1p23F : x), exponent = (bits - as_int(2.0F / 3)) >> 23;
  const float f = as_float(bits - (exponent << 23)) - 1;
  // (log(1 + f) - f + f^2 / 2) / f^3, interpolated at Chebyshev's nodes for |f| <= 1/3.
  const float fit[] = {
    -0.12125581F, 0.1342575F, -0.1234619F, 0.1411831F, -0.1667014F, 0.2000378F, -0.24999988F, 0.3333332F};
  float sum = fit[0];
  _Pragma("unroll") for (int i = 1; i < 8; ++i) sum = __builtin_fmaf(sum, f, fit[i]);
  const float near_one = __builtin_fmaf(__builtin_fmaf(sum, f, -0.5F), f * f, f);
  const float result = __builtin_fmaf(exponent - (subnormal ? 23 : 0), M_LN2_F, near_one);
  const float special = x == 0 ? -INFINITY : x > 0 ? x : NAN;
  return as_uint(x) - 1 < as_uint(FLT_MAX) ? result : special;
}

// A step of second order with an exact residual gives the correctly rounded result from any guess that is as good as a
// GPU's, so every target has the same bits. Zeros and infinities make the residual a NaN, which the minimum drops.
BUILTIN float rsqrt(float x) {
  const float y = __nvvm_rsqrt_approx_f(x), root = x * y;
  const float residual = __builtin_fminf(__builtin_fmaf(-__builtin_fmaf(x, y, -root), y, __builtin_fmaf(-root, y, 1)), 1);
  return __builtin_fmaf(residual * y, __builtin_fmaf(residual, 0.375F, 0.5F), y);
}

BUILTIN float half_exp(float x) { return exp(x); }
BUILTIN float half_exp2(float x) { return exp2(x); }

VECTORS_1(exp, float)
VECTORS_1(exp2, float)
VECTORS_1(log, float)
VECTORS_1(rsqrt, float)
VECTORS_1(half_exp, float)
VECTORS_1(half_exp2, float)
