// The gamma function, which libclc computes from its logarithm at a cost of a thousand ULP.
#include "library.h"

// The Taylor series of 1 / gamma(1 + t), from the highest power down.
static constant double series[] = {
    5.100370287454476e-13, -3.696805618642206e-12, 7.782263439905071e-12, 1.0434267116911005e-10,
    -1.18127457048702e-09, 5.002007644469223e-09, 6.116095104481416e-09, -2.056338416977607e-07,
    1.133027231981696e-06, -1.2504934821426706e-06, -2.013485478078824e-05, 0.0001280502823881162,
    -0.00021524167411495098, -0.0011651675918590652, 0.0072189432466631, -0.009621971527876973, -0.04219773455554433,
    0.16653861138229148, -0.04200263503409524, -0.6558780715202539, 0.5772156649015329, 1.0};

// Steps from x to 1 + t, with |t| <= 1/2. Each factor is exact, and their product has twice a double's precision.
OUTLINED double tgamma(double x) {
  if (x == 0) return 1 / x;
  if (!(x < 172)) return x * INFINITY;
  const double nearest = __builtin_rint(x), t = x - nearest;
  if (x < 0 && !(t < 0 || t > 0)) return NAN;
  if (x < -200) return sinpi(x) * 0;

  double reciprocal = 0;
  for (int i = 0; i < sizeof series / sizeof *series; ++i) reciprocal = __builtin_fma(reciprocal, t, series[i]);
  const double scale = __builtin_fabs(x) > 100 ? 0x1p-300 : 1;
  const int k = nearest;
  double high = scale, low = 0;
  for (int j = k > 0 ? 1 : k; j < (k > 0 ? k : 1); ++j) {
    const double product = high * (t + j);
    low = __builtin_fma(low, t + j, __builtin_fma(high, t + j, -product));
    high = product;
  }
  return k > 0 ? (high + low) / reciprocal / scale : 1 / reciprocal / (high + low) * scale;
}

BUILTIN float tgamma(float x) { return tgamma((double)x); }

VECTORS_1(tgamma, float)
VECTORS_1(tgamma, double)
