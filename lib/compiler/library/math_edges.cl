// The math functions that libclc lacks, or gets wrong at the edges: subnormals, infinities and the sign of zero.
#include "library.h"

// Declares libclc's own function as `libclc_NAME`. `symbol` is its mangled name.
#define ORIGINAL(T, name, symbol) BUILTIN T libclc_##name(T) __asm("__clc_original" symbol);
#define MENDED(T, name, symbol, value) \
  ORIGINAL(T, name, symbol)            \
  BUILTIN T name(T x) {                \
    const T r = libclc_##name(x);      \
    return value;                      \
  }                                    \
  VECTORS_1(name, T)

MENDED(double, asin, "_Z4asind", x == 0 ? x : r)
MENDED(double, asinpi, "_Z6asinpid", x == 0 ? x : r)
MENDED(double, atan, "_Z4atand", x == 0 ? x : r)
MENDED(double, atanpi, "_Z6atanpid", x == 0 ? x : r)
MENDED(double, erf, "_Z3erfd", x == 0 ? x : r)
MENDED(double, expm1, "_Z5expm1d", x == 0 ? x : r)
MENDED(double, sin, "_Z3sind", x == 0 ? x : r)
MENDED(double, tan, "_Z3tand", x == 0 ? x : r)

// A greater exponent gives the same power, but its product with the logarithm may overflow.
#define POWER(name, symbol)                                                             \
  BUILTIN double libclc_##name(double, double) __asm("__clc_original" symbol);          \
  BUILTIN double name(double x, double y) {                                             \
    return libclc_##name(x, fabs(y) > 0x1p64 && !isinf(y) ? copysign(0x1p64, y) : y);   \
  }                                                                                     \
  VECTORS_2(name, double, double)
POWER(pow, "_Z3powdd")
POWER(powr, "_Z4powrdd")

// A double holds every float as a normal number.
BUILTIN float erfc(float x) { return erfc((double)x); }
BUILTIN float lgamma(float x) { return lgamma((double)x); }
BUILTIN float fmod(float x, float y) { return fmod((double)x, (double)y); }
BUILTIN float remainder(float x, float y) { return remainder((double)x, (double)y); }
BUILTIN float rootn(float x, int n) { return rootn((double)x, n); }
VECTORS_1(erfc, float)
VECTORS_1(lgamma, float)
VECTORS_2(fmod, float, float)
VECTORS_2(remainder, float, float)
VECTORS_2(rootn, float, int)

static double power_of_two(int n) { return as_double((long)(n + 1023) << 52); }

BUILTIN float ldexp(float x, int n) { return x * power_of_two(clamp(n, -300, 300)); }

// Only the last product can round.
BUILTIN double ldexp(double x, int n) {
  int exponent = 0;
  const double fraction = frexp(x, &exponent);
  const int total = clamp(exponent + clamp(n, -3000, 3000), -1100, 1100);
  return fraction * power_of_two(total / 2) * power_of_two(total - total / 2);
}

#define FOR_TYPE(T, Bits, letter)                                                     \
  MENDED(T, sinpi, "_Z5sinpi" letter, r == 0 ? copysign(r, x) : r)                    \
  MENDED(T, cospi, "_Z5cospi" letter, r == 0 ? 0 : r)                                 \
  MENDED(T, tanpi, "_Z5tanpi" letter, r == 0 || isinf(r) ? sinpi(x) / cospi(x) : r)   \
  BUILTIN T nextafter(T x, T y) {                                                     \
    if (!(x < y || x > y)) return x == y ? y : x + y;                                 \
    if (x == 0) return copysign(as_##T((Bits)1), y);                                  \
    return as_##T(as_##Bits(x) + ((x < y) == (x > 0) ? 1 : -1));                      \
  }                                                                                   \
  VECTORS_2(nextafter, T, T)                                                          \
  VECTORS_2(ldexp, T, int)                                                            \
  EACH_VECTOR_WIDTH(VECTOR_WITH_SCALAR, ldexp, T, int)
FOR_TYPE(float, int, "f")
FOR_TYPE(double, long, "d")

// The functions with a second result, for each space that it can go to.
#define WITH_OUTPUT(N, space)                                                  \
  BUILTIN double##N sincos(double##N x, space double##N* cosine) {             \
    *cosine = cos(x);                                                          \
    return sin(x);                                                             \
  }                                                                            \
  BUILTIN float##N remquo(float##N x, float##N y, space int##N* quotient) {    \
    return convert_float##N(remquo(convert_double##N(x), convert_double##N(y), quotient)); \
  }                                                                            \
  BUILTIN float##N lgamma_r(float##N x, space int##N* sign) {                  \
    return convert_float##N(lgamma_r(convert_double##N(x), sign));             \
  }                                                                            \
  FRACT(N, space, float, 0x1.fffffep-1F)                                       \
  FRACT(N, space, double, 0x1.fffffffffffffp-1)

#define FRACT(N, space, T, largest)                                            \
  BUILTIN T##N fract(T##N x, space T##N* whole) {                              \
    const T##N below = floor(x), rest = x - below;                             \
    *whole = below;                                                            \
    return x == 0 || isinf(x) ? copysign((T##N)0, x) : rest > largest ? largest : rest; \
  }

EACH_WIDTH(WITH_OUTPUT, global)
EACH_WIDTH(WITH_OUTPUT, local)
EACH_WIDTH(WITH_OUTPUT, private)

#define SMOOTHSTEP(N, T) \
  BUILTIN T##N smoothstep(T low, T high, T##N x) { return smoothstep((T##N)low, (T##N)high, x); }
EACH_VECTOR_WIDTH(SMOOTHSTEP, double)
