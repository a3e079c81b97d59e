// The overloads of min, max and the math functions that CUDA has beyond Clang's.
#pragma once

#define __SIMGPU_UNARY(Result, name) \
  static __SIMGPU_DEVICE Result name(float x) { return name##f(x); }
#define __SIMGPU_BINARY(name, Second) \
  static __SIMGPU_DEVICE float name(float x, Second y) { return name##f(x, y); }
#define __SIMGPU_FLOAT_FORM(name) __SIMGPU_UNARY(float, name)
// Clang declares these overloads, and leaves defining them to a header of the toolkit.
// clang-format off
__SIMGPU_FLOAT_FORM(acosh) __SIMGPU_FLOAT_FORM(asinh) __SIMGPU_FLOAT_FORM(atanh) __SIMGPU_FLOAT_FORM(cbrt)
__SIMGPU_FLOAT_FORM(erf) __SIMGPU_FLOAT_FORM(erfc) __SIMGPU_FLOAT_FORM(exp2) __SIMGPU_FLOAT_FORM(expm1)
__SIMGPU_FLOAT_FORM(lgamma) __SIMGPU_FLOAT_FORM(log1p) __SIMGPU_FLOAT_FORM(log2) __SIMGPU_FLOAT_FORM(logb)
__SIMGPU_FLOAT_FORM(nearbyint) __SIMGPU_FLOAT_FORM(rint) __SIMGPU_FLOAT_FORM(round) __SIMGPU_FLOAT_FORM(tgamma)
__SIMGPU_FLOAT_FORM(trunc) __SIMGPU_UNARY(int, ilogb) __SIMGPU_UNARY(long, lrint) __SIMGPU_UNARY(long, lround)
__SIMGPU_UNARY(long long, llrint) __SIMGPU_UNARY(long long, llround)
__SIMGPU_BINARY(copysign, float) __SIMGPU_BINARY(fdim, float) __SIMGPU_BINARY(fmax, float)
__SIMGPU_BINARY(fmin, float) __SIMGPU_BINARY(hypot, float) __SIMGPU_BINARY(nextafter, float)
__SIMGPU_BINARY(remainder, float) __SIMGPU_BINARY(scalbln, long) __SIMGPU_BINARY(scalbn, int)
#undef __SIMGPU_BINARY

static __SIMGPU_DEVICE float fma(float a, float b, float c) { return fmaf(a, b, c); }
// clang-format on
static __SIMGPU_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
static __SIMGPU_DEVICE double nan(const char*) { return __builtin_nan(""); }
static __SIMGPU_DEVICE float nanf(const char*) { return __builtin_nanf(""); }

#define __SIMGPU_MIN_MAX(Result, A, B)                                                           \
  __SIMGPU_BOTH Result min(A a, B b) { return __builtin_elementwise_min((Result)a, (Result)b); } \
  __SIMGPU_BOTH Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define __SIMGPU_WITH_UNSIGNED(T)                      \
  __SIMGPU_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  __SIMGPU_MIN_MAX(unsigned T, T, unsigned T)          \
  __SIMGPU_MIN_MAX(unsigned T, unsigned T, T)
__SIMGPU_WITH_UNSIGNED(int)
__SIMGPU_WITH_UNSIGNED(long)
__SIMGPU_WITH_UNSIGNED(long long)
__SIMGPU_MIN_MAX(long, long, long)
__SIMGPU_MIN_MAX(long long, long long, long long)
#undef __SIMGPU_WITH_UNSIGNED
#undef __SIMGPU_MIN_MAX

__host__ inline int min(int a, int b) { return b < a ? b : a; }
__host__ inline int max(int a, int b) { return a < b ? b : a; }

#define __SIMGPU_REAL_MIN_MAX(Result, A, B)                                 \
  __SIMGPU_BOTH Result min(A a, B b) { return fmin(Result(a), Result(b)); } \
  __SIMGPU_BOTH Result max(A a, B b) { return fmax(Result(a), Result(b)); }
__SIMGPU_REAL_MIN_MAX(float, float, float)
__SIMGPU_REAL_MIN_MAX(double, double, double)
__SIMGPU_REAL_MIN_MAX(double, float, double)
__SIMGPU_REAL_MIN_MAX(double, double, float)
#undef __SIMGPU_REAL_MIN_MAX

// CUDA also has these for the host, where the C library does not.
#define __SIMGPU_EXTRA(name)     \
  __SIMGPU_FLOAT_FORM(name)      \
  __host__ float name##f(float); \
  __host__ float name(float);    \
  __host__ double name(double);
// clang-format off
__SIMGPU_EXTRA(rsqrt) __SIMGPU_EXTRA(rcbrt) __SIMGPU_EXTRA(sinpi) __SIMGPU_EXTRA(cospi) __SIMGPU_EXTRA(erfinv)
__SIMGPU_EXTRA(erfcinv) __SIMGPU_EXTRA(erfcx) __SIMGPU_EXTRA(normcdf) __SIMGPU_EXTRA(normcdfinv)
__SIMGPU_FLOAT_FORM(exp10) __SIMGPU_FLOAT_FORM(j0) __SIMGPU_FLOAT_FORM(j1) __SIMGPU_FLOAT_FORM(y0)
__SIMGPU_FLOAT_FORM(y1) __SIMGPU_FLOAT_FORM(cyl_bessel_i0) __SIMGPU_FLOAT_FORM(cyl_bessel_i1)
#undef __SIMGPU_EXTRA
#undef __SIMGPU_FLOAT_FORM
#undef __SIMGPU_UNARY

static __SIMGPU_DEVICE float jn(int order, float x) { return jnf(order, x); }
// clang-format on
static __SIMGPU_DEVICE float yn(int order, float x) { return ynf(order, x); }
static __SIMGPU_DEVICE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
static __SIMGPU_DEVICE void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
