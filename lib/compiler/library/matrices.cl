// A warp's product of matrices, for `mma.sync` and for `wmma`. The sums are made in doubles.
//
// Every fragment has the same shape. The four lanes from 4 * n on share row n of A or of C, or column n of B, and a
// second register has the row that is 8 further down.
#include "compiler/cuda_headers/simgpu/matrix_element.h"
#include "library.h"

#define INLINE static __attribute__((always_inline))

INLINE double4 doubles(float4 values) { return __builtin_convertvector(values, double4); }

// Of the elements of up to 16 bits, each in the low bits of a lane.
INLINE double4 values_of(uint4 bits, enum __MatrixElement type) {
  if (type == __matrix_bf16) return doubles(as_float4(bits << 16));
  if (type == __matrix_s8) return __builtin_convertvector(as_int4(bits << 24) >> 24, double4);
  if (type == __matrix_u8) return __builtin_convertvector(as_int4(bits), double4);
  if (type == __matrix_e4m3) {
    const float4 magnitude = (bits & 0x7f) == 0x7f ? (float4)NAN : as_float4((bits & 0x7f) << 20) * 0x1p120F;
    return doubles(as_float4(as_uint4(magnitude) | (bits & 0x80) << 24));
  }
  if (type == __matrix_e5m2) bits <<= 8;
  const uint4 moved = (bits & 0x7fff) << 13;
  const uint4 magnitude = (bits & 0x7c00) == 0x7c00 ? moved | 0x7f800000 : as_uint4(as_float4(moved) * 0x1p112F);
  return doubles(as_float4(magnitude | (bits & 0x8000) << 16));
}

INLINE double dot_of_four(uint4 a, uint4 b, enum __MatrixElement a_type, enum __MatrixElement b_type) {
  const double4 products = values_of(a, a_type) * values_of(b, b_type);
  return (products.x + products.y) + (products.z + products.w);
}

// Of one lane's part of a row and of a column. It stays a function, so that the simulator leaves it unchecked.
static __attribute__((noinline)) double dot_of_parts(ulong a, ulong b, uint a_type, uint b_type) {
#define WORDS(lanes) __builtin_convertvector(lanes, uint4)
  switch (a_type) {
    case __matrix_f64: return as_double(a) * as_double(b);
    case __matrix_tf32: {
      const float2 x = as_float2(as_uint2(a) & ~0x1fffU), y = as_float2(as_uint2(b) & ~0x1fffU);
      return (double)x.x * y.x + (double)x.y * y.y;
    }
    case __matrix_f16: return dot_of_four(WORDS(as_ushort4(a)), WORDS(as_ushort4(b)), __matrix_f16, __matrix_f16);
    case __matrix_bf16: return dot_of_four(WORDS(as_ushort4(a)), WORDS(as_ushort4(b)), __matrix_bf16, __matrix_bf16);
    default:
      return dot_of_four(WORDS(as_uchar8(a).lo), WORDS(as_uchar8(b).lo), a_type, b_type) +
             dot_of_four(WORDS(as_uchar8(a).hi), WORDS(as_uchar8(b).hi), a_type, b_type);
  }
}

INLINE ulong from_lane(ulong value, uint lane) { return __simgpu_sync(sync_shuffle, ~0U, value, lane); }

// `upper` has A's registers for the first eight rows, `lower` those for the others, and `b` B's. A double fills one.
double4 __simgpu_multiply_fragments(uint lane, ulong upper, ulong lower, ulong b, double4 sums, uint a_type,
                                    uint b_type) {
  for (uint part = 0; part < 4; ++part) {
    const uint row = lane / 4 * 4 + part, column = lane % 4 * 8 + part;
    const ulong top = from_lane(upper, row), bottom = from_lane(lower, row);
    const ulong left = from_lane(b, column), right = from_lane(b, column + 4);
    sums += (double4)(dot_of_parts(top, left, a_type, b_type), dot_of_parts(top, right, a_type, b_type),
                      dot_of_parts(bottom, left, a_type, b_type), dot_of_parts(bottom, right, a_type, b_type));
  }
  return sums;
}
