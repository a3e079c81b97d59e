// A group turns a square of SIDE cells in local memory, so that it both reads and writes along rows.

#define STEP (GROUP / SIDE)

KERNEL transpose(global const void* in, ulong in_pitch, global void* out, ulong out_pitch, ulong height, ulong width) {
  local X square[SIDE][SIDE + 1];  // a column then lies in different banks
  const ulong top = get_group_id(0) * SIDE, left = get_group_id(1) * SIDE;
  const uint rows = min(height - top, (ulong)SIDE), columns = min(width - left, (ulong)SIDE);
  const uint x = ITEM % SIDE, y = ITEM / SIDE;
  global const X* source = (global const X*)in + (top + y) * in_pitch + left + x;
  X own[SIDE / STEP];
  UNROLLED(int k = 0; k < SIDE / STEP; ++k) own[k] = x < columns && y + k * STEP < rows ? source[k * STEP * in_pitch] : 0;
  UNROLLED(int k = 0; k < SIDE / STEP; ++k) square[y + k * STEP][x] = own[k];
  SYNC_GROUP();
  global X* target = (global X*)out + (left + y) * out_pitch + top + x;
  UNROLLED(int k = 0; k < SIDE / STEP; ++k) {
    if (x < rows && y + k * STEP < columns) target[k * STEP * out_pitch] = square[x][y + k * STEP];
  }
}
