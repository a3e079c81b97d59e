// The rules here were fitted to what an H200 gives. tests/programs/textures.cu holds them to a recording.
#include "library.h"
#include "sampling.h"

// A normalised coordinate is cut to a fixed number of bits before it is scaled.
long __simgpu_locate(float coordinate, int size, int extent, int filters, enum Addressing mode) {
  double place = coordinate == coordinate ? __builtin_fmin(__builtin_fmax((double)coordinate, -0x1p30), 0x1p30) : 0;
  if (extent != 0) {
    const double steps = extent <= 1 << 13 ? 0x1p21 : extent <= 1 << 16 ? 0x1p22 : 0x1p23;
    place = __builtin_fmin(__builtin_fmax(__builtin_floor(place * steps) / steps * size, -0x1p30), 0x1p30);
  }
  const long found = filters ? (long)__builtin_floor(place * 256 - 127.5) : (long)__builtin_floor(place) * 256;
  return mode == address_clamp ? __builtin_elementwise_min(__builtin_elementwise_max(found, 0L), (size - 1) * 256L) : found;
}

int __simgpu_address(int index, int size, enum Addressing mode) {
  if ((uint)index < (uint)size) return index;
  if (mode == address_border) return -1;
  if (mode == address_clamp) return index < 0 ? 0 : size - 1;
  const int period = mode == address_wrap ? size : 2 * size, place = (index % period + period) % period;
  return place < size ? place : period - 1 - place;
}

// The whole is split along z, then x, then y, and each part is rounded to a whole number.
int __simgpu_weight(int corner, int x, int y, int z) {
  const int slice = (corner & 4) != 0 ? z : 256 - z, right = (slice * x + 128) >> 8;
  const int column = (corner & 1) != 0 ? right : slice - right, lower = (column * y + 127 + (corner & 1)) >> 8;
  return (corner & 2) != 0 ? lower : column - lower;
}

static double two_to(int exponent) { return as_double((ulong)(exponent + 1023) << 52); }
// As `frexp` gives it.
static int exponent_of(double value) { return (int)(as_ulong(value) >> 52 & 0x7ff) - 1022; }

// Four corners are cut to 4 bits below the last of the largest, whose exponent this gives too, and then summed exactly.
static double sum_slice(float4 values, int4 weights, int precision, int* exponent) {
  for (int i = 0; i < 4; ++i) {
    if (weights[i] != 0) *exponent = __builtin_elementwise_max(*exponent, exponent_of(values[i]));
  }
  const double scale = two_to(precision + 4 - *exponent);
  double sum = -0.0;
  for (int i = 0; i < 4; ++i) {
    if (weights[i] != 0) sum += __builtin_trunc(values[i] * scale) * weights[i];
  }
  return sum * two_to(*exponent - precision - 12);
}

// The two slices are added in fixed point, at an exponent that moves in steps of 4. The sum is rounded to the format,
// with ties away from 0. A subnormal float counts as 0, and a subnormal half does not.
static float filter_reals(uint8 bits, int8 weights, bool is_half) {
  const int precision = is_half ? 11 : 24, least = is_half ? -13 : -125;
  const float8 values = as_float8((bits & 0x7f800000U) != 0 ? bits : bits & 0x80000000U);
  int near = least, far = least;
  double sum = sum_slice(values.lo, weights.lo, precision, &near);
  if (weights.s4 + weights.s5 + weights.s6 + weights.s7 != 0) {
    const double other = sum_slice(values.hi, weights.hi, precision, &far);
    const double unit = two_to(((__builtin_elementwise_max(near, far) + 2) & -4) - precision - 14);
    sum = (__builtin_floor(sum / unit) + __builtin_floor(other / unit)) * unit;
  }
  if (sum != sum) return as_float(0x7fffffff);
  if (__builtin_isinf(sum)) return sum;
  const double unit = two_to(__builtin_elementwise_max(exponent_of(sum), least) - precision);
  const double size = __builtin_floor(__builtin_fabs(sum) / unit + 0.5) * unit;
  return __builtin_copysign(size < 0x1p-126 ? 0 : size, sum);
}

// Integers are filtered to 16 bits.
float __simgpu_filter(uint c0, uint c1, uint c2, uint c3, uint c4, uint c5, uint c6, uint c7, int x, int y, int z,
                      enum Filtered format) {
  const uint8 corners = (uint8)(c0, c1, c2, c3, c4, c5, c6, c7);
  int8 weights;
#pragma unroll
  for (int i = 0; i < 8; ++i) weights[i] = __simgpu_weight(i, x, y, z);
  if (format <= filter_half) return filter_reals(corners, weights, format == filter_half);
  const int sum = __builtin_reduce_add(as_int8(corners) * weights);
  int wide = (sum * (format == filter_unorm8 ? 257 : 1) + 128) >> 8;
  if (format == filter_snorm8) wide = sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
  const bool is_signed = format == filter_snorm8 || format == filter_snorm16;
  return __builtin_elementwise_max(wide, -32767) / (is_signed ? 32767.0 : 65535.0);
}
