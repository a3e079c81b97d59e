// The parts of the warp's matrix instructions. from_ptx/matrices.cpp puts them together.
#include "table.h"

static uint own_lane(void) { return __simgpu_item_index() % 32; }
static ulong from_lane(ulong value, uint lane) { return __simgpu_sync(sync_shuffle, ~0U, value, lane); }

double4 __simgpu_multiply_fragments(uint lane, ulong upper, ulong lower, ulong b, double4 sums, uint a_type,
                                    uint b_type);
double4 __ptx_multiply_fragments(ulong upper, ulong lower, ulong b, double4 sums, uint a_type, uint b_type) {
  return __simgpu_multiply_fragments(own_lane(), upper, lower, b, sums, a_type, b_type);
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
