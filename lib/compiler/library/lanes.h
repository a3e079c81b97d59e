// What the functions of sub-groups and of work-groups share. A sub-group is a warp.
#pragma once

#include "library.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// clang-format off
// Values of every type go between lanes in 64 bits, so that each algorithm is there once.
enum Combination { combine_add, combine_mul, combine_min, combine_max, combine_and, combine_or, combine_xor };
enum Number { signed_number, unsigned_number, half_number, float_number, double_number };
enum Part { whole, inclusive, exclusive };

// F(type, Number, its least value, its greatest)
#define EACH_LANE_INTEGER(F)                                                                                  \
  F(char, signed_number, CHAR_MIN, CHAR_MAX) F(uchar, unsigned_number, 0, UCHAR_MAX)                          \
  F(short, signed_number, SHRT_MIN, SHRT_MAX) F(ushort, unsigned_number, 0, USHRT_MAX)                        \
  F(int, signed_number, INT_MIN, INT_MAX) F(uint, unsigned_number, 0, UINT_MAX)                               \
  F(long, signed_number, LONG_MIN, LONG_MAX) F(ulong, unsigned_number, 0, ULONG_MAX)
#define EACH_LANE_TYPE(F)                                                                                     \
  EACH_LANE_INTEGER(F) F(half, half_number, -INFINITY, INFINITY) F(float, float_number, -INFINITY, INFINITY)  \
  F(double, double_number, -INFINITY, INFINITY)

#define PACKING(T, packed, unpacked) \
  static inline ulong pack_##T(T value) { return packed; } \
  static inline T unpack_##T(ulong bits) { return unpacked; }
#define INTEGER_PACKING(T, ...) PACKING(T, value, bits)
EACH_LANE_INTEGER(INTEGER_PACKING)
PACKING(half, as_ushort(value), as_half((ushort)bits))
PACKING(float, as_uint(value), as_float((uint)bits))
PACKING(double, as_ulong(value), as_double(bits))
// clang-format on

ulong __simgpu_combine(ulong a, ulong b, enum Combination how, enum Number number);
// Combines the values of `lanes`, which are some of the `present`. With no lane below, an exclusive part is `identity`.
ulong __simgpu_scan_lanes(uint present, uint lanes, ulong value, ulong identity, enum Combination how,
                          enum Number number, enum Part part);
// The lanes that the work-item's sub-group has.
uint __simgpu_all_lanes(void);
