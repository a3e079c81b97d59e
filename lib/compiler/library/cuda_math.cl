// CUDA's math library, under the names that Clang's CUDA headers call, on OpenCL's built-in functions.
#include "library.h"

#define UNARY(name, value)                             \
  float __nv_##name##f(float x) { return value; }      \
  double __nv_##name(double x) { return value; }
#define SAME_1(name) UNARY(name, name(x))
#define SAME_2(name)                                               \
  float __nv_##name##f(float x, float y) { return name(x, y); }    \
  double __nv_##name(double x, double y) { return name(x, y); }

// clang-format off
SAME_1(acos) SAME_1(acosh) SAME_1(asin) SAME_1(asinh) SAME_1(atan) SAME_1(atanh) SAME_1(cbrt) SAME_1(ceil)
SAME_1(cos) SAME_1(cosh) SAME_1(cospi) SAME_1(erf) SAME_1(erfc) SAME_1(exp) SAME_1(exp10) SAME_1(exp2)
SAME_1(expm1) SAME_1(fabs) SAME_1(floor) SAME_1(lgamma) SAME_1(log) SAME_1(log10) SAME_1(log1p) SAME_1(log2)
SAME_1(logb) SAME_1(rint) SAME_1(round) SAME_1(rsqrt) SAME_1(sin) SAME_1(sinh) SAME_1(sinpi) SAME_1(sqrt)
SAME_1(tan) SAME_1(tanh) SAME_1(tgamma) SAME_1(trunc)
SAME_2(atan2) SAME_2(copysign) SAME_2(fdim) SAME_2(fmax) SAME_2(fmin) SAME_2(fmod) SAME_2(hypot)
SAME_2(nextafter) SAME_2(pow) SAME_2(remainder)
UNARY(nearbyint, rint(x))
UNARY(rcbrt, 1 / cbrt((double)x))
// clang-format on

#define FOR_TYPE(T, f)                                                                                   \
  T __nv_fma##f(T a, T b, T c) { return fma(a, b, c); }                                                  \
  T __nv_powi##f(T x, int n) { return pown(x, n); }                                                      \
  T __nv_ldexp##f(T x, int n) { return ldexp(x, n); }                                                    \
  T __nv_scalbn##f(T x, int n) { return ldexp(x, n); }                                                   \
  int __nv_ilogb##f(T x) { return x == 0 || isnan(x) ? INT_MIN : ilogb(x); }                             \
  long __nv_llrint##f(T x) { return isnan(x) ? LONG_MIN : convert_long_sat(rint(x)); }                   \
  long __nv_llround##f(T x) { return isnan(x) ? LONG_MIN : convert_long_sat(round(x)); }                 \
  T __nv_nan##f(const char* tag) { return NAN; }                                                         \
  T __nv_frexp##f(T x, int* exponent) { return frexp(x, exponent); }                                     \
  T __nv_modf##f(T x, T* whole) { return modf(x, whole); }                                               \
  T __nv_remquo##f(T x, T y, int* quotient) { return remquo(x, y, quotient); }                           \
  void __nv_sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }                     \
  void __nv_sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); }               \
  T __nv_rhypot##f(T x, T y) { return 1 / hypot((double)x, (double)y); }                                 \
  T __nv_norm3d##f(T x, T y, T z) { return length_of(x, y, z, 0); }                                      \
  T __nv_norm4d##f(T x, T y, T z, T w) { return length_of(x, y, z, w); }                                 \
  T __nv_rnorm3d##f(T x, T y, T z) { return 1 / length_of(x, y, z, 0); }                                 \
  T __nv_rnorm4d##f(T x, T y, T z, T w) { return 1 / length_of(x, y, z, w); }                            \
  static BUILTIN double length_of(int count, const T* values) {                                          \
    double total = 0;                                                                                    \
    for (int i = 0; i < count; ++i) total = hypot(total, (double)values[i]);                             \
    return total;                                                                                        \
  }                                                                                                      \
  T __nv_norm##f(int count, const T* values) { return length_of(count, values); }                        \
  T __nv_rnorm##f(int count, const T* values) { return 1 / length_of(count, values); }

static BUILTIN double length_of(double x, double y, double z, double w) { return hypot(hypot(x, y), hypot(z, w)); }

FOR_TYPE(float, f)
FOR_TYPE(double, )

int __nv_finitef(float x) { return __builtin_isfinite(x); }
int __nv_isfinited(double x) { return __builtin_isfinite(x); }
int __nv_isinff(float x) { return __builtin_isinf(x); }
int __nv_isinfd(double x) { return __builtin_isinf(x); }
int __nv_isnanf(float x) { return x != x; }
int __nv_isnand(double x) { return x != x; }
int __nv_signbitf(float x) { return as_int(x) < 0; }
int __nv_signbitd(double x) { return as_long(x) < 0; }

float __nv_fast_sinf(float x) { return native_sin(x); }
float __nv_fast_cosf(float x) { return native_cos(x); }
float __nv_fast_tanf(float x) { return native_tan(x); }
float __nv_fast_expf(float x) { return native_exp(x); }
float __nv_fast_exp10f(float x) { return native_exp10(x); }
float __nv_fast_logf(float x) { return native_log(x); }
float __nv_fast_log2f(float x) { return native_log2(x); }
float __nv_fast_log10f(float x) { return native_log10(x); }
float __nv_fast_powf(float x, float y) { return native_powr(x, y); }
float __nv_fast_fdividef(float x, float y) { return native_divide(x, y); }
void __nv_fast_sincosf(float x, float* sine, float* cosine) { *sine = native_sin(x), *cosine = native_cos(x); }
