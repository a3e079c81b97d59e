// The arithmetic of narrow_float.h. It is done in a wider type and rounded once.

// Each of these defines a function of single values, `value` in terms of a, b and c, and its form for pairs.
#define __SIMGPU_UNARY(Where, one, two, value) \
  Where __SIMGPU_ONE one(__SIMGPU_ONE first) { \
    const float a = first.__value();           \
    return value;                              \
  }                                            \
  Where __SIMGPU_TWO two(__SIMGPU_TWO a) { return {one(a.x), one(a.y)}; }
#define __SIMGPU_BINARY(one, two, value)                                    \
  __SIMGPU_BOTH __SIMGPU_ONE one(__SIMGPU_ONE first, __SIMGPU_ONE second) { \
    const double a = first.__value(), b = second.__value();                 \
    return value;                                                           \
  }                                                                         \
  __SIMGPU_BOTH __SIMGPU_TWO two(__SIMGPU_TWO a, __SIMGPU_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __SIMGPU_FMA(one, two, value)                                                     \
  __SIMGPU_BOTH __SIMGPU_ONE one(__SIMGPU_ONE a, __SIMGPU_ONE b, __SIMGPU_ONE c) {        \
    const double sum = __simgpu_fma_for_narrowing(a.__value(), b.__value(), c.__value()); \
    return value;                                                                         \
  }                                                                                       \
  __SIMGPU_BOTH __SIMGPU_TWO two(__SIMGPU_TWO a, __SIMGPU_TWO b, __SIMGPU_TWO c) {        \
    return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)};                                      \
  }
#define __SIMGPU_SATURATED(value) ((value) > 0 ? fmin(value, 1.0) : 0.0)

#define __SIMGPU_OPERATORS(T, symbol, function)                                      \
  __SIMGPU_BOTH T operator symbol(const T& a, const T& b) { return function(a, b); } \
  __SIMGPU_BOTH T& operator symbol##=(T & a, const T & b) { return a = function(a, b); }
#define __SIMGPU_ARITHMETIC(name, symbol)                                            \
  __SIMGPU_BINARY(__h##name, __h##name##2, a symbol b)                               \
  __SIMGPU_BINARY(__h##name##_rn, __h##name##2_rn, a symbol b)                       \
  __SIMGPU_BINARY(__h##name##_sat, __h##name##2_sat, __SIMGPU_SATURATED(a symbol b)) \
  __SIMGPU_OPERATORS(__SIMGPU_ONE, symbol, __h##name)                                \
  __SIMGPU_OPERATORS(__SIMGPU_TWO, symbol, __h##name##2)
__SIMGPU_ARITHMETIC(add, +)
__SIMGPU_ARITHMETIC(sub, -)
__SIMGPU_ARITHMETIC(mul, *)
__SIMGPU_BINARY(__hdiv, __h2div, a / b)
__SIMGPU_OPERATORS(__SIMGPU_ONE, /, __hdiv)
__SIMGPU_OPERATORS(__SIMGPU_TWO, /, __h2div)
__SIMGPU_BINARY(__hmin, __hmin2, fmin(a, b))
__SIMGPU_BINARY(__hmax, __hmax2, fmax(a, b))
__SIMGPU_BINARY(__hmin_nan, __hmin2_nan, a != a || b != b ? a + b : fmin(a, b))
__SIMGPU_BINARY(__hmax_nan, __hmax2_nan, a != a || b != b ? a + b : fmax(a, b))
__SIMGPU_FMA(__hfma, __hfma2, sum)
__SIMGPU_FMA(__hfma_sat, __hfma2_sat, __SIMGPU_SATURATED(sum))
__SIMGPU_FMA(__hfma_relu, __hfma2_relu, sum <= 0 ? 0.0 : sum)
__SIMGPU_UNARY(__SIMGPU_BOTH, __hneg, __hneg2, -a)
__SIMGPU_UNARY(__SIMGPU_BOTH, __habs, __habs2, fabsf(a))

#ifdef __CUDACC__
#define __SIMGPU_MATH(name) __SIMGPU_UNARY(__SIMGPU_DEVICE, h##name, h2##name, name(double(a)))
// clang-format off
__SIMGPU_MATH(ceil) __SIMGPU_MATH(floor) __SIMGPU_MATH(rint) __SIMGPU_MATH(trunc) __SIMGPU_MATH(sqrt)
__SIMGPU_MATH(rsqrt) __SIMGPU_MATH(exp) __SIMGPU_MATH(exp2) __SIMGPU_MATH(exp10) __SIMGPU_MATH(log)
__SIMGPU_MATH(log2) __SIMGPU_MATH(log10) __SIMGPU_MATH(sin) __SIMGPU_MATH(cos) __SIMGPU_MATH(tanh)
__SIMGPU_UNARY(__SIMGPU_DEVICE, htanh_approx, h2tanh_approx, tanhf(a))
__SIMGPU_UNARY(__SIMGPU_DEVICE, hrcp, h2rcp, 1.0 / a)
#endif

__SIMGPU_DEVICE __SIMGPU_TWO __hcmadd(__SIMGPU_TWO a, __SIMGPU_TWO b, __SIMGPU_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.x, b.y, __hfma(a.y, b.x, c.y))};
}
// clang-format on

#define __SIMGPU_SIGNS_AND_STEPS(T, negate, one)              \
  __SIMGPU_BOTH T operator+(const T& a) { return a; }         \
  __SIMGPU_BOTH T operator-(const T& a) { return negate(a); } \
  __SIMGPU_BOTH T& operator++(T& a) { return a += one; }      \
  __SIMGPU_BOTH T& operator--(T& a) { return a -= one; }      \
  __SIMGPU_BOTH T operator++(T& a, int) {                     \
    const T old = a;                                          \
    return ++a, old;                                          \
  }                                                           \
  __SIMGPU_BOTH T operator--(T& a, int) {                     \
    const T old = a;                                          \
    return --a, old;                                          \
  }
__SIMGPU_SIGNS_AND_STEPS(__SIMGPU_ONE, __hneg, __SIMGPU_ONE(1.0F))
__SIMGPU_SIGNS_AND_STEPS(__SIMGPU_TWO, __hneg2, __SIMGPU_TWO(1.0F, 1.0F))

#define __SIMGPU_TEST(name, test)                                                           \
  __SIMGPU_BOTH bool __h##name(__SIMGPU_ONE first, __SIMGPU_ONE second) {                   \
    const float a = first.__value(), b = second.__value();                                  \
    return test;                                                                            \
  }                                                                                         \
  __SIMGPU_BOTH bool __hb##name##2(__SIMGPU_TWO a, __SIMGPU_TWO b) {                        \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                      \
  }                                                                                         \
  __SIMGPU_BOTH __SIMGPU_TWO __h##name##2(__SIMGPU_TWO a, __SIMGPU_TWO b) {                 \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))};                        \
  }                                                                                         \
  __SIMGPU_BOTH unsigned __h##name##2_mask(__SIMGPU_TWO a, __SIMGPU_TWO b) {                \
    return (__h##name(a.x, b.x) ? 0xffffU : 0U) | (__h##name(a.y, b.y) ? 0xffff0000U : 0U); \
  }
// The form that ends in `u` is also true if either side is a NaN.
#define __SIMGPU_COMPARISON(name, symbol, as)                                                                \
  __SIMGPU_TEST(name, a symbol b&& a == a && b == b)                                                         \
  __SIMGPU_TEST(name##u, a symbol b || a != a || b != b)                                                     \
  __SIMGPU_BOTH bool operator symbol(const __SIMGPU_ONE& a, const __SIMGPU_ONE& b) { return __h##as(a, b); } \
  __SIMGPU_BOTH bool operator symbol(const __SIMGPU_TWO& a, const __SIMGPU_TWO& b) { return __hb##as##2(a, b); }
__SIMGPU_COMPARISON(eq, ==, eq)
__SIMGPU_COMPARISON(ne, !=, neu)
__SIMGPU_COMPARISON(lt, <, lt)
__SIMGPU_COMPARISON(le, <=, le)
__SIMGPU_COMPARISON(gt, >, gt)
__SIMGPU_COMPARISON(ge, >=, ge)

__SIMGPU_BOTH bool __hisnan(__SIMGPU_ONE a) { return __hneu(a, a); }
__SIMGPU_BOTH __SIMGPU_TWO __hisnan2(__SIMGPU_TWO a) { return __hneu2(a, a); }
__SIMGPU_BOTH int __hisinf(__SIMGPU_ONE a) { return __builtin_isinf_sign(a.__value()); }

#ifdef __CUDACC__
#define __SIMGPU_ATOMIC_ADD(T, Bits)                                                          \
  static __SIMGPU_DEVICE T atomicAdd(T* cell, T value) {                                      \
    for (Bits guess = 0;;) {                                                                  \
      const T old = __builtin_bit_cast(T, guess);                                             \
      const Bits seen = atomicCAS((Bits*)cell, guess, __builtin_bit_cast(Bits, old + value)); \
      if (seen == guess) return old;                                                          \
      guess = seen;                                                                           \
    }                                                                                         \
  }
__SIMGPU_ATOMIC_ADD(__SIMGPU_ONE, unsigned short)
__SIMGPU_ATOMIC_ADD(__SIMGPU_TWO, unsigned)
#endif

#undef __SIMGPU_ATOMIC_ADD
#undef __SIMGPU_COMPARISON
#undef __SIMGPU_TEST
#undef __SIMGPU_SIGNS_AND_STEPS
#undef __SIMGPU_MATH
#undef __SIMGPU_ARITHMETIC
#undef __SIMGPU_OPERATORS
#undef __SIMGPU_SATURATED
#undef __SIMGPU_FMA
#undef __SIMGPU_BINARY
#undef __SIMGPU_UNARY
