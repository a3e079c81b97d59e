// The special functions that CUDA has and OpenCL lacks. The float forms round the double ones.
#include "library.h"

#define FLOAT_FORM(name) \
  float __nv_##name##f(float x) { return __nv_##name(x); }
#define LONG __attribute__((noinline))

LONG double __nv_erfcx(double x) {
  if (x < -27) return INFINITY;
  if (x < 25) {
    const double square = x * x;
    return exp(square) * (erfc(x) * (1 + fma(x, x, -square)));
  }
  double series = 1;  // the asymptotic one, by Horner's rule
  for (int k = 8; k > 0; --k) series = 1 - series * (k - 0.5) / x / x;
  return M_2_SQRTPI / 2 * series / x;
}

// Newton's method on erf, for |y| <= 1/2.
static double central_erfinv(double y) {
  double x = y / M_2_SQRTPI;
  for (int step = 0; step < 5 && fabs(y) > 0x1p-30; ++step) x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
  return x;
}

// Newton's method on log(erfc), which stays finite for the smallest q, for q <= 1/2.
static double tail_erfcinv(double q) {
  if (!(q > 0)) return q == 0 ? INFINITY : NAN;
  const double target = log(q);
  double x = sqrt(-target);
  for (int step = 0; step < 7; ++step) {
    const double scaled = __nv_erfcx(x);
    x += (log(scaled) - fma(x, x, target)) * scaled / M_2_SQRTPI;
  }
  return x;
}

LONG double __nv_erfinv(double y) { return fabs(y) <= 0.5 ? central_erfinv(y) : copysign(tail_erfcinv(1 - fabs(y)), y); }

LONG double __nv_erfcinv(double q) { return q < 0.5 ? tail_erfcinv(q) : __nv_erfinv(1 - q); }

LONG double __nv_normcdf(double x) {
  // Far in the tail, the rounding of x / sqrt(2) would cost a thousand ULP.
  const double z = -x * M_SQRT1_2, lost = fma(-x, M_SQRT1_2, -z) + x * 4.833646656726457e-17;
  return erfc(z) * (z > 1 && z < 30 ? 0.5 - z * lost : 0.5);
}

double __nv_normcdfinv(double p) { return 0.0 - M_SQRT2 * __nv_erfcinv(2 * p); }

// From here on, the asymptotic series of a Bessel function of order 0 or 1 reaches full precision.
static constant double large = 25;

static double modified_bessel(int order, double x) {
  if (isinf(x)) return x;
  double sum = 1, term = 1;
  if (x < large) {
    for (int k = 1; k < 60; ++k) sum += term = term * x * x / (4 * k * (k + order));
    return order == 0 ? sum : sum * x / 2;
  }
  for (int k = 1; k < 25; ++k) sum += term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
  const double root = exp(x / 2);
  return root * (sum * M_2_SQRTPI / sqrt(8.0) / sqrt(x)) * root;
}

LONG double __nv_cyl_bessel_i0(double x) { return modified_bessel(0, fabs(x)); }
LONG double __nv_cyl_bessel_i1(double x) { return copysign(modified_bessel(1, fabs(x)), x); }

// J and Y of order 0 or 1 for a large x, by Hankel's expansion.
static double2 hankel(int order, double x) {
  if (isinf(x)) return 0;
  double p = 1, q = 0, term = 1;
  for (int k = 1; k < 25; ++k) {
    term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8.0 * k) / x;
    const double signed_term = (k & 2) != 0 ? -term : term;
    if (k % 2 == 0) p += signed_term; else q += signed_term;
  }
  const double sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  const double cosine = order == 0 ? sum : difference, sine = order == 0 ? difference : -sum;
  return (double2)(p * cosine - q * sine, p * sine + q * cosine) * (M_2_SQRTPI / 2 / sqrt(x));
}

// J of the given order, Y0 and Y1, by Miller's backward recurrence and Neumann's series.
static double3 miller(uint order, double x) {
  const double reach = fmax((double)order, x);
  double above = 0, here = 1, total = 0, even = 0, odd = 0, wanted = 0;
  for (long k = (long)(reach + 20 + 12 * cbrt(reach)); k > 0; --k) {
    const double half_k = k / 2, alternate = (k & 2) != 0 ? -1 : 1;
    if (k == order) wanted = here;
    if (k % 2 == 0) {
      total += 2 * here;
      even += alternate * here / half_k;
    } else if (k > 1) {
      odd += alternate * here * k / (half_k * (half_k + 1));
    }
    const double below = 2 * k / x * here - above, scale = fabs(below) > 0x1p500 ? 0x1p-500 : 1;
    above = here * scale, here = below * scale, total *= scale, even *= scale, odd *= scale, wanted *= scale;
  }
  const double logarithm = log(x / 2) + 0.5772156649015329;
  return (double3)(order == 0 ? here : wanted, M_2_PI * (logarithm * here - 2 * even),
                   M_2_PI * ((logarithm - 1) * above - here / x - odd)) / (total + here);
}

static double first_kind(uint order, double x) {
  if (x < 0x1p-30) return order > 40 ? 0 : pown(x / 2, (int)order) / tgamma(order + 1.0);
  if (order > x && order * log(M_E * x / 2 / order) < -750) return 0;
  if (x < large || order > x) return miller(order, x).x;
  double below = hankel(0, x).x, here = hankel(1, x).x;
  for (uint k = 1; k < order; ++k) {
    const double above = 2.0 * k / x * here - below;
    below = here, here = above;
  }
  return order == 0 ? below : here;
}

static double second_kind(uint order, double x) {
  double2 pair = (double2)(M_2_PI * (log(x) - M_LN2 + 0.5772156649015329), -M_2_PI / x);
  if (x >= 0x1p-40) pair = x < large ? miller(0, x).yz : (double2)(hankel(0, x).y, hankel(1, x).y);
  for (uint k = 1; k < order && isfinite(pair.y); ++k) pair = (double2)(pair.y, 2.0 * k / x * pair.y - pair.x);
  return order == 0 ? pair.x : pair.y;
}

LONG double __nv_jn(int order, double x) {
  if (order < 0 || isnan(x)) return NAN;
  const double value = first_kind(order, fabs(x));
  return order % 2 == 1 && signbit(x) ? -value : value;
}

LONG double __nv_yn(int order, double x) { return order >= 0 && x >= 0 ? second_kind(order, fabs(x)) : NAN; }

double __nv_j0(double x) { return __nv_jn(0, x); }
double __nv_j1(double x) { return __nv_jn(1, x); }
double __nv_y0(double x) { return __nv_yn(0, x); }
double __nv_y1(double x) { return __nv_yn(1, x); }
float __nv_jnf(int order, float x) { return __nv_jn(order, x); }
float __nv_ynf(int order, float x) { return __nv_yn(order, x); }

FLOAT_FORM(erfcx)
FLOAT_FORM(erfinv)
FLOAT_FORM(erfcinv)
FLOAT_FORM(normcdf)
FLOAT_FORM(normcdfinv)
FLOAT_FORM(cyl_bessel_i0)
FLOAT_FORM(cyl_bessel_i1)
FLOAT_FORM(j0)
FLOAT_FORM(j1)
FLOAT_FORM(y0)
FLOAT_FORM(y1)
