// The SIMD video instructions, on two halves or four bytes of a word, in the forms that CUDA's SIMD intrinsics use.
#include "table.h"

// `value` is in terms of the lanes a and b, as ints.
#define EACH_LANE(name, T, start, step, value)            \
  uint __ptx_##name(uint x, uint y, uint z) {             \
    uint result = start;                                  \
    for (uint shift = 0; shift < 32; shift += 8 * sizeof(T)) { \
      const int a = (T)(x >> shift), b = (T)(y >> shift), lane = value; \
      result += step;                                     \
    }                                                     \
    return result;                                        \
  }
#define MERGED(name, T, value) EACH_LANE(name, T, 0, (lane & ((1U << 8 * sizeof(T)) - 1)) << shift, value)

static int clamped(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

#define OPERATION(name, types, T, low, high, value)             \
  MERGED(name##_##types, T, value)                              \
  MERGED(name##_##types##_sat, T, clamped(value, low, high))    \
  EACH_LANE(name##_##types##_add, T, z, lane, value)

#define OPERATIONS(lanes, type, T, low, high)                                                    \
  OPERATION(vadd##lanes, type##_##type##_##type, T, low, high, a + b)                            \
  OPERATION(vsub##lanes, type##_##type##_##type, T, low, high, a - b)                            \
  OPERATION(vabsdiff##lanes, type##_##type##_##type, T, low, high, a < b ? b - a : a - b)        \
  OPERATION(vavrg##lanes, type##_##type##_##type, T, low, high, (a + b + (a + b >= 0)) >> 1)     \
  OPERATION(vmin##lanes, type##_##type##_##type, T, low, high, a < b ? a : b)                    \
  OPERATION(vmax##lanes, type##_##type##_##type, T, low, high, a < b ? b : a)                    \
  MERGED(vset##lanes##_##type##_##type##_eq, T, a == b)                                          \
  MERGED(vset##lanes##_##type##_##type##_ne, T, a != b)                                          \
  MERGED(vset##lanes##_##type##_##type##_lt, T, a < b)                                           \
  MERGED(vset##lanes##_##type##_##type##_le, T, a <= b)                                          \
  MERGED(vset##lanes##_##type##_##type##_gt, T, a > b)                                           \
  MERGED(vset##lanes##_##type##_##type##_ge, T, a >= b)

OPERATIONS(2, s32, short, SHRT_MIN, SHRT_MAX)
OPERATIONS(2, u32, ushort, 0, USHRT_MAX)
OPERATIONS(4, s32, char, CHAR_MIN, CHAR_MAX)
OPERATIONS(4, u32, uchar, 0, UCHAR_MAX)
