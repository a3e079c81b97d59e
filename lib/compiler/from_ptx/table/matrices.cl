// The parts of the warp's matrix instructions. from_ptx/matrices.cpp puts them together.
//
// Every fragment has the same shape. The four lanes from 4 * n on share row n of A or of C, or column n of B, and a
// second register has the row that is 8 further down.
#include "compiler/from_ptx/matrix_element.h"
#include "table.h"

static uint own_lane(void) { return __simgpu_item_index() % 32; }
static ulong from_lane(ulong value, uint lane) { return __simgpu_sync(sync_shuffle, ~0U, value, lane); }

static double element(uint bits, uint index, enum MatrixElement type) {
  const ushort halfword = bits >> 16 * index;
  const uchar byte = bits >> 8 * index;
  switch (type) {
    case matrix_tf32: return as_float(bits & ~0x1fffU);
    case matrix_f16: return __simgpu_widen(halfword, half_exponent_bits);
    case matrix_bf16: return as_float((uint)halfword << 16);
    case matrix_s8: return (char)byte;
    case matrix_u8: return byte;
    case matrix_e5m2: return __simgpu_widen(byte << 8, half_exponent_bits);
    default: return (byte & 0x7f) == 0x7f ? NAN : 256 * __simgpu_widen((byte & 0x80) << 8 | (byte & 0x7f) << 7, half_exponent_bits);
  }
}

static double product(uint a, uint b, enum MatrixElement a_type, enum MatrixElement b_type) {
  double sum = 0;
  for (uint index = 0; index < (a_type == matrix_tf32 ? 1 : a_type <= matrix_bf16 ? 2 : 4); ++index)
    sum += element(a, index, a_type) * element(b, index, b_type);
  return sum;
}

// `upper` has A's registers for the first eight rows, `lower` those for the others, and `b` B's. A double fills one.
double4 __ptx_multiply_fragments(ulong upper, ulong lower, ulong b, double4 sums, uint a_type, uint b_type) {
  for (uint part = 0; part < 4; ++part) {
    const uint row = own_lane() / 4 * 4 + part, column = own_lane() % 4 * 8 + part;
    const ulong rows[2] = {from_lane(upper, row), from_lane(lower, row)};
    const ulong columns[2] = {from_lane(b, column), from_lane(b, column + 4)};
#define ADD(i, j)                                                                                     \
  sums[2 * i + j] += a_type == matrix_f64 ? as_double(rows[i]) * as_double(columns[j])                \
                                          : product(rows[i], columns[j], a_type, b_type) +            \
                                                product(rows[i] >> 32, columns[j] >> 32, a_type, b_type)
    ADD(0, 0), ADD(0, 1), ADD(1, 0), ADD(1, 1);
  }
  return sums;
}

// Each lane has the address of a row of 8 halfwords. Those of matrix n are in the lanes from 8 * n on.
static ushort* cell_of(ushort* row, uint matrix, uint index, bool transposes) {
  const uint across = own_lane() % 4 * 2 + index, down = own_lane() / 4;
  ushort* start = (ushort*)from_lane((ulong)row, 8 * matrix + (transposes ? across : down));
  if ((ulong)start % 16 != 0) *(volatile uint4*)start;  // for the finding
  return start + (transposes ? down : across);
}

uint __ptx_load_fragment(ushort* row, uint matrix, uint transposes) {
  if (!transposes) return *(uint*)cell_of(row, matrix, 0, false);
  const ushort low = *cell_of(row, matrix, 0, true);
  return upsample(*cell_of(row, matrix, 1, true), low);
}

void __ptx_store_fragment(ushort* row, uint matrix, uint transposes, uint bits) {
  *cell_of(row, matrix, 0, transposes) = bits;
  *cell_of(row, matrix, 1, transposes) = bits >> 16;
}

uint __ptx_movmatrix_sync_m8n8_trans_b16(uint bits) {
  const uint first = own_lane() % 4 * 8 + own_lane() / 8, shift = own_lane() / 4 % 2 * 16;
  const ushort low = from_lane(bits, first) >> shift;
  return upsample((ushort)(from_lane(bits, first + 4) >> shift), low);
}
