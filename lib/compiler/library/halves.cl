// The built-in functions on halves. They compute in floats, which have more than twice the bits, and round once.
#include "transfers.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

TRANSFERS(half)

#define WIDTHS(N, ...)                                                                              \
  static BUILTIN float##N wide(half##N x) { return __builtin_convertvector(x, float##N); }          \
  static BUILTIN half##N narrow(float##N x) { return __builtin_convertvector(x, half##N); }         \
  static BUILTIN short##N truth(int##N x) { return __builtin_convertvector(x, short##N); }
EACH_VECTOR_WIDTH(WIDTHS)
static BUILTIN float wide(half x) { return x; }
static BUILTIN half narrow(float x) { return x; }

#define UNARY(N, name) BUILTIN half##N name(half##N x) { return narrow(name(wide(x))); }
#define BINARY(N, name) BUILTIN half##N name(half##N x, half##N y) { return narrow(name(wide(x), wide(y))); }
#define TERNARY(N, name) BUILTIN half##N name(half##N x, half##N y, half##N z) { return narrow(name(wide(x), wide(y), wide(z))); }
#define WITH_INTEGER(N, name) BUILTIN half##N name(half##N x, int##N n) { return narrow(name(wide(x), n)); }
#define EACH_2(F, N, a, b) F(N, a) F(N, b)
#define EACH_6(F, N, a, b, c, d, e, f) F(N, a) F(N, b) F(N, c) F(N, d) F(N, e) F(N, f)

BUILTIN half fma(half a, half b, half c) { return __builtin_fma((double)a, (double)b, (double)c); }
BUILTIN half nan(ushort code) { return as_half((ushort)(0x7e00 | (code & 0x1ff))); }

BUILTIN half nextafter(half x, half y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == 0) return as_half((ushort)((as_ushort(y) & 0x8000) | 1));
  return as_half((ushort)(as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1)));
}

#define WITH_POINTER(N, space)                                                        \
  BUILTIN half##N fract(half##N x, space half##N* whole) {                            \
    float##N own;                                                                     \
    const half##N rest = narrow(fract(wide(x), &own));                                \
    *whole = narrow(own);                                                             \
    return rest == (half##N)1 ? (half##N)0x1.ffcp-1h : rest;                          \
  }                                                                                   \
  TWO_RESULTS(N, space, modf, half, float, narrow(own), wide(x))                      \
  TWO_RESULTS(N, space, sincos, half, float, narrow(own), wide(x))                    \
  TWO_RESULTS(N, space, frexp, int, int, own, wide(x))                                \
  TWO_RESULTS(N, space, lgamma_r, int, int, own, wide(x))                             \
  BUILTIN half##N remquo(half##N x, half##N y, space int##N* quotient) {              \
    int##N own;                                                                       \
    const half##N rest = narrow(remquo(wide(x), wide(y), &own));                      \
    *quotient = own;                                                                  \
    return rest;                                                                      \
  }
#define TWO_RESULTS(N, space, name, Second, Own, second, operand) \
  BUILTIN half##N name(half##N x, space Second##N* place) {       \
    Own##N own;                                                   \
    const half##N first = narrow(name(operand, &own));            \
    *place = second;                                              \
    return first;                                                 \
  }

#define SELECT(N, Condition) \
  MOVES_BITS(2) BUILTIN half##N select(half##N a, half##N b, Condition##N c) { return as_half##N(select(as_short##N(a), as_short##N(b), c)); }

#define FUNCTIONS(N, ...)                                                                     \
  EACH_6(UNARY, N, acos, acosh, acospi, asin, asinh, asinpi)                                  \
  EACH_6(UNARY, N, atan, atanh, atanpi, cbrt, ceil, cos)                                      \
  EACH_6(UNARY, N, cosh, cospi, degrees, erf, erfc, exp)                                      \
  EACH_6(UNARY, N, exp2, exp10, expm1, fabs, floor, lgamma)                                   \
  EACH_6(UNARY, N, log, log2, log10, log1p, logb, radians)                                    \
  EACH_6(UNARY, N, rint, round, rsqrt, sign, sin, sinh)                                       \
  EACH_6(UNARY, N, sinpi, sqrt, tan, tanh, tanpi, tgamma)                                     \
  UNARY(N, trunc)                                                                             \
  EACH_6(BINARY, N, atan2, atan2pi, copysign, fdim, fmax, fmin)                               \
  EACH_6(BINARY, N, fmod, hypot, max, maxmag, min, minmag)                                    \
  EACH_2(BINARY, N, pow, powr) EACH_2(BINARY, N, remainder, step)                             \
  EACH_2(TERNARY, N, clamp, mad) EACH_2(TERNARY, N, mix, smoothstep)                          \
  EACH_2(WITH_INTEGER, N, ldexp, pown) WITH_INTEGER(N, rootn)                                 \
  BUILTIN int##N ilogb(half##N x) { return ilogb(wide(x)); }                                  \
  WITH_POINTER(N, global) WITH_POINTER(N, local) WITH_POINTER(N, )                            \
  SELECT(N, short) SELECT(N, ushort)                                                          \
  MOVES_BITS(2) BUILTIN half##N bitselect(half##N a, half##N b, half##N c) {                  \
    return as_half##N(bitselect(as_short##N(a), as_short##N(b), as_short##N(c)));             \
  }
EACH_WIDTH(FUNCTIONS)

#define WITH_SCALAR(N, name) BUILTIN half##N name(half##N x, half y) { return name(x, (half##N)y); }
#define VECTOR_FORMS(N, ...)                                                                                   \
  EACH_2(WITH_SCALAR, N, fmax, fmin) EACH_2(WITH_SCALAR, N, max, min)                                          \
  VECTOR_BINARY(N, nextafter, half, half)                                                                      \
  BUILTIN half##N fma(half##N a, half##N b, half##N c) LANEWISE(half, N, fma(a[i], b[i], c[i]))                \
  BUILTIN half##N nan(ushort##N code) LANEWISE(half, N, nan(code[i]))                                          \
  BUILTIN half##N ldexp(half##N x, int n) { return ldexp(x, (int##N)n); }                                      \
  BUILTIN half##N clamp(half##N x, half low, half high) { return clamp(x, (half##N)low, (half##N)high); }      \
  BUILTIN half##N mix(half##N x, half##N y, half a) { return mix(x, y, (half##N)a); }                          \
  BUILTIN half##N step(half edge, half##N x) { return step((half##N)edge, x); }                                \
  BUILTIN half##N smoothstep(half low, half high, half##N x) { return smoothstep((half##N)low, (half##N)high, x); }
EACH_VECTOR_WIDTH(VECTOR_FORMS)

#define VECTOR_TEST(N, name) BUILTIN short##N name(half##N x) { return truth(name(wide(x))); }
#define VECTOR_COMPARISON(N, name) BUILTIN short##N name(half##N x, half##N y) { return truth(name(wide(x), wide(y))); }
#define TEST(N, name) BUILTIN int name(half x) { return name(wide(x)); } EACH_VECTOR_WIDTH(VECTOR_TEST, name)
#define COMPARISON(N, name) \
  BUILTIN int name(half x, half y) { return name(wide(x), wide(y)); } EACH_VECTOR_WIDTH(VECTOR_COMPARISON, name)
EACH_2(TEST, , isfinite, isinf)
EACH_2(TEST, , isnan, signbit)
EACH_6(COMPARISON, , isequal, isnotequal, isgreater, isgreaterequal, isless, islessequal)
EACH_2(COMPARISON, , isordered, isunordered)
COMPARISON(, islessgreater)
#define NORMAL(N, Result) BUILTIN Result##N isnormal(half##N x) { return fabs(x) >= (half##N)0x1p-14h && isfinite(x); }
NORMAL(, int)
EACH_VECTOR_WIDTH(NORMAL, short)

#define GEOMETRY(N)                                                                         \
  BUILTIN half dot(half##N x, half##N y) { return dot(wide(x), wide(y)); }                  \
  BUILTIN half length(half##N x) { return length(wide(x)); }                                \
  BUILTIN half distance(half##N x, half##N y) { return distance(wide(x), wide(y)); }        \
  MIXES_LANES UNARY(N, normalize)
GEOMETRY() GEOMETRY(2) GEOMETRY(3) GEOMETRY(4)
MIXES_LANES BINARY(3, cross)
MIXES_LANES BINARY(4, cross)

#define SHUFFLE(N, M)                                                                                            \
  MOVES_BITS(1) BUILTIN half##N shuffle(half##M x, ushort##N mask) { return as_half##N(shuffle(as_short##M(x), mask)); } \
  MOVES_BITS(2) BUILTIN half##N shuffle2(half##M x, half##M y, ushort##N mask) {                                 \
    return as_half##N(shuffle2(as_short##M(x), as_short##M(y), mask));                                           \
  }
#define SHUFFLES(N) SHUFFLE(N, 2) SHUFFLE(N, 4) SHUFFLE(N, 8) SHUFFLE(N, 16)
SHUFFLES(2) SHUFFLES(4) SHUFFLES(8) SHUFFLES(16)
