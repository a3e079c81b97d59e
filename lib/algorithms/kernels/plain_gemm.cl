// A work-item for each cell, for the elements that gemm.cl has no vectors of.
KERNEL gemm(global const X* a, ulong a_pitch, global const X* b, ulong b_pitch, global X* c, ulong c_pitch, long height,
            long width, long depth, V alpha, V beta) {
  const long row = get_global_id(0) / width, column = get_global_id(0) % width;
  if (row >= height) return;
  V sum = 0;
  for (long k = 0; k < depth; ++k) sum += PRODUCT(a[row * a_pitch + k], b[k * b_pitch + column]);
  store_scaled(c + row * c_pitch + column, sum, alpha, beta);
}
