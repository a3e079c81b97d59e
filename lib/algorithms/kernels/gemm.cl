// A group makes a block of C, of which each work-item keeps OWN_ROWS by OWN_COLUMNS sums in registers. While it works on
// one slice of A and B in local memory, the next is on its way to the other half.

#define X4 JOIN(X, 4)
#define DOWN (GROUP / ACROSS)
#define ROWS (DOWN * OWN_ROWS)
#define COLUMNS (ACROSS * OWN_COLUMNS)
#define A_RUNS (ROWS * SLICE / 4 / GROUP)
#define B_RUNS (COLUMNS * SLICE / 4 / GROUP)
#define A_ROW(k) ((ITEM + (k) * GROUP) / (SLICE / 4))
#define A_COLUMN (ITEM % (SLICE / 4) * 4)
#define B_ROW(k) ((ITEM + (k) * GROUP) / (COLUMNS / 4))
#define B_COLUMN (ITEM % (COLUMNS / 4) * 4)

// `length` of the four exist.
INLINE X4 load_run(global const X* start, long length) {
  return (X4)(length > 0 ? start[0] : 0, length > 1 ? start[1] : 0, length > 2 ? start[2] : 0, length > 3 ? start[3] : 0);
}

// `height`, `width` and `depth` are what is left from the block's corner on. With `is_whole`, none is cut short.
INLINE void multiply(bool is_whole, global const X* a, ulong a_pitch, global const X* b, ulong b_pitch, long height,
                     long width, long depth, uint x, uint y, local X4 (*as)[SLICE][ROWS / 4 + 1],
                     local X4 (*bs)[SLICE][COLUMNS / 4], X (*sums)[OWN_COLUMNS]) {
  X4 next_a[A_RUNS], next_b[B_RUNS];
  a += A_ROW(0) * a_pitch + A_COLUMN;
  b += B_ROW(0) * b_pitch + B_COLUMN;
#define FETCH()                                                                                                    \
  UNROLLED(int k = 0; k < A_RUNS; ++k) {                                                                           \
    global const X* run = a + k * (GROUP / (SLICE / 4)) * a_pitch;                                                 \
    next_a[k] = is_whole ? *(global const X4*)run : load_run(run, A_ROW(k) < height ? depth - A_COLUMN : 0);       \
  }                                                                                                                \
  UNROLLED(int k = 0; k < B_RUNS; ++k) {                                                                           \
    global const X* run = b + k * (GROUP / (COLUMNS / 4)) * b_pitch;                                               \
    next_b[k] = is_whole ? *(global const X4*)run : load_run(run, B_ROW(k) < depth ? width - B_COLUMN : 0);        \
  }                                                                                                                \
  a += SLICE, b += SLICE * b_pitch, depth -= SLICE;
#define STAGE(side)                                                                                                \
  UNROLLED(int k = 0; k < A_RUNS; ++k) {                                                                           \
    ((local X*)as[side][A_COLUMN])[A_ROW(k)] = next_a[k].x;                                                        \
    ((local X*)as[side][A_COLUMN + 1])[A_ROW(k)] = next_a[k].y;                                                    \
    ((local X*)as[side][A_COLUMN + 2])[A_ROW(k)] = next_a[k].z;                                                    \
    ((local X*)as[side][A_COLUMN + 3])[A_ROW(k)] = next_a[k].w;                                                    \
  }                                                                                                                \
  UNROLLED(int k = 0; k < B_RUNS; ++k) bs[side][B_ROW(k)][B_COLUMN / 4] = next_b[k];                               \
  SYNC_GROUP();
#define READ(side, step, into)                                                                                     \
  UNROLLED(int k = 0; k < OWN_ROWS / 4; ++k) own_a[into][k] = as[side][step][y + k * DOWN];                        \
  UNROLLED(int k = 0; k < OWN_COLUMNS / 4; ++k) own_b[into][k] = bs[side][step][x + k * ACROSS];

  X4 own_a[2][OWN_ROWS / 4], own_b[2][OWN_COLUMNS / 4];
  const uint slices = (depth + SLICE - 1) / SLICE;
  FETCH()
  STAGE(0)
  READ(0, 0, 0)
  for (uint left = slices, side = 0; left != 0; --left, side ^= 1) {
    // The last time round, this fetches the last slice again, which spares the loop its branches.
    if (is_whole && left == 1) a -= SLICE, b -= SLICE * b_pitch;
    FETCH()
    UNROLLED(int step = 0; step < SLICE; ++step) {
      if (step == SLICE - 1) {
        STAGE(side ^ 1)
        READ(side ^ 1, 0, 0)
      } else {
        READ(side, step + 1, (step + 1) % 2)
      }
      // Column by column is 4% faster on Hopper than row by row.
      UNROLLED(int j = 0; j < OWN_COLUMNS; ++j) {
        UNROLLED(int i = 0; i < OWN_ROWS; ++i) {
          sums[i][j] += ((X*)own_a[step % 2])[i] * ((X*)own_b[step % 2])[j];
        }
      }
    }
  }
}

// With a `beta` of 0, C is not read.
KERNEL gemm(global const void* a, ulong a_pitch, global const void* b, ulong b_pitch, global void* c, ulong c_pitch,
            long height, long width, long depth, X alpha, X beta) {
  local X4 as[2][SLICE][ROWS / 4 + 1], bs[2][SLICE][COLUMNS / 4];
  const long top = get_group_id(1) * ROWS, left = get_group_id(0) * COLUMNS;
  // 32 neighbours make 4 by 8 runs, which is the fewest to read.
  const uint x = ITEM % 8 + ITEM / 32 % (ACROSS / 8) * 8, y = ITEM / 8 % 4 + ITEM / 32 / (ACROSS / 8) * 4;
  X sums[OWN_ROWS][OWN_COLUMNS];
  UNROLLED(int i = 0; i < OWN_ROWS; ++i) UNROLLED(int j = 0; j < OWN_COLUMNS; ++j) sums[i][j] = 0;
  height -= top, width -= left;
#define MULTIPLY(is_whole)                                                                                         \
  multiply(is_whole, (global const X*)a + top * a_pitch, a_pitch, (global const X*)b + left, b_pitch, height, width, \
           depth, x, y, as, bs, sums)
  const bool is_aligned = ((ulong)a | (ulong)b) % sizeof(X4) == 0 && (a_pitch | b_pitch) % 4 == 0;
  if (NVIDIA && is_aligned && height >= ROWS && width >= COLUMNS && depth % SLICE == 0 && depth != 0) {
    MULTIPLY(true);
  } else {
    MULTIPLY(false);
  }
  UNROLLED(int i = 0; i < OWN_ROWS; ++i) {
    const uint row = (y + i / 4 * DOWN) * 4 + i % 4;
    global X* out = (global X*)c + (top + row) * c_pitch + left;
    UNROLLED(int j = 0; j < OWN_COLUMNS; ++j) {
      const uint column = (x + j / 4 * ACROSS) * 4 + j % 4;
      if (row < height && column < width) out[column] = beta == 0 ? alpha * sums[i][j] : alpha * sums[i][j] + beta * out[column];
    }
  }
}
