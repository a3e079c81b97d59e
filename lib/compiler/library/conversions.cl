// The conversions that libclc gets wrong near a type's limits: saturating ones from reals, and directed ones to reals.
#include "library.h"

#define VECTOR(N, To, From, suffix) \
  BUILTIN To##N convert_##To##N##suffix(From##N x) LANEWISE(To, N, convert_##To##suffix(x[i]))
#define CONVERSION(To, From, suffix, value)                  \
  BUILTIN To convert_##To##suffix(From x) { return value; }  \
  EACH_VECTOR_WIDTH(VECTOR, To, From, suffix)

#define TO_INTEGER(To, From, low, high)                                                         \
  static To saturate_##From##_to_##To(From x) {                                                 \
    return x != x ? 0 : x <= (From)low ? (To)low : x >= (From)high ? (To)high : (To)x;          \
  }                                                                                             \
  CONVERSION(To, From, _sat, saturate_##From##_to_##To(x))                                      \
  CONVERSION(To, From, _sat_rtz, saturate_##From##_to_##To(x))                                  \
  CONVERSION(To, From, _sat_rte, saturate_##From##_to_##To(__builtin_elementwise_rint(x)))      \
  CONVERSION(To, From, _sat_rtn, saturate_##From##_to_##To(__builtin_elementwise_floor(x)))     \
  CONVERSION(To, From, _sat_rtp, saturate_##From##_to_##To(__builtin_elementwise_ceil(x)))

// Rounds to nearest, and steps to the neighbour if that went the wrong way. `above` and `below` compare r with x.
#define TO_REAL(To, Bits, From, above, below)                                                   \
  static To round_##From##_to_##To(From x, bool outward) {                                      \
    const To r = x;                                                                             \
    const bool larger = x < 0 ? below : above, smaller = x < 0 ? above : below;                 \
    return as_##To(as_##Bits(r) + (outward ? smaller : -larger));                               \
  }                                                                                             \
  CONVERSION(To, From, _rtz, round_##From##_to_##To(x, false))                                  \
  CONVERSION(To, From, _rtn, round_##From##_to_##To(x, x < 0))                                  \
  CONVERSION(To, From, _rtp, round_##From##_to_##To(x, x > 0))

// `past` is the first number above the integer's range.
#define WITH_REAL(T, Real, Bits, low, high, past) \
  TO_INTEGER(T, Real, low, high)                  \
  TO_REAL(Real, Bits, T, r >= past || (T)r > x, r < past && (T)r < x)
#define INTEGER(T, low, high, past) WITH_REAL(T, float, int, low, high, past) WITH_REAL(T, double, long, low, high, past)

INTEGER(char, CHAR_MIN, CHAR_MAX, 0x1p7F)
INTEGER(uchar, 0, UCHAR_MAX, 0x1p8F)
INTEGER(short, SHRT_MIN, SHRT_MAX, 0x1p15F)
INTEGER(ushort, 0, USHRT_MAX, 0x1p16F)
INTEGER(int, INT_MIN, INT_MAX, 0x1p31F)
INTEGER(uint, 0, UINT_MAX, 0x1p32F)
INTEGER(long, LONG_MIN, LONG_MAX, 0x1p63F)
INTEGER(ulong, 0, ULONG_MAX, 0x1p64F)
TO_REAL(float, int, double, r > x, r < x)
