// The conversions to and from halves. A half is exact as a float, and whatever may fit in a half is exact as a double.
#include "library.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define VECTOR_TO(N, From, suffix) \
  BUILTIN half##N convert_half##N##suffix(From##N x) LANEWISE(half, N, convert_half##suffix(x[i]))
#define TO_HALF(From, suffix, value)                             \
  BUILTIN half convert_half##suffix(From x) { return value; }    \
  EACH_VECTOR_WIDTH(VECTOR_TO, From, suffix)
#define DIRECTED(From, suffix, rounding) TO_HALF(From, suffix, as_half(__simgpu_narrow(x, half_exponent_bits, rounding)))
#define TO_HALVES(From)                                                                                \
  TO_HALF(From, , x) TO_HALF(From, _rte, x) DIRECTED(From, _rtz, to_zero) DIRECTED(From, _rtn, to_negative) \
  DIRECTED(From, _rtp, to_positive)
EACH_INTEGER(TO_HALVES)
EACH_REAL(TO_HALVES)
TO_HALVES(half)

#define VECTOR_FROM(N, To, suffix) \
  BUILTIN To##N convert_##To##N##suffix(half##N x) { return convert_##To##N##suffix(__builtin_convertvector(x, float##N)); }
#define FROM_HALF(To, suffix)                                                      \
  BUILTIN To convert_##To##suffix(half x) { return convert_##To##suffix((float)x); } \
  EACH_VECTOR_WIDTH(VECTOR_FROM, To, suffix)
#define ROUNDINGS(To, sat) \
  FROM_HALF(To, sat) FROM_HALF(To, sat##_rte) FROM_HALF(To, sat##_rtz) FROM_HALF(To, sat##_rtn) FROM_HALF(To, sat##_rtp)
#define TO_INTEGER(To) ROUNDINGS(To, ) ROUNDINGS(To, _sat)
EACH_INTEGER(TO_INTEGER)

#define WIDER(N, To, suffix) BUILTIN To##N convert_##To##N##suffix(half##N x) { return __builtin_convertvector(x, To##N); }
#define EXACT(To, suffix) \
  BUILTIN To convert_##To##suffix(half x) { return x; } EACH_VECTOR_WIDTH(WIDER, To, suffix)
#define TO_REAL(To) EXACT(To, ) EXACT(To, _rte) EXACT(To, _rtz) EXACT(To, _rtn) EXACT(To, _rtp)
EACH_REAL(TO_REAL)
