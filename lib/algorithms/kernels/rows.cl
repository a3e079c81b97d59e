// A matrix times a vector: `lanes` neighbouring work-items, a power of two, share each row.

#define OWN_ROW (get_global_id(0) / lanes)
#define OWN_LANE (ITEM & (lanes - 1))

// With a `beta` of 0, the old value is not read.
INLINE void finish_row(X own, uint lanes, ulong rows, local X* shared, X alpha, X beta, global X* out) {
  for (uint step = lanes / 2; step != 0; step /= 2) {
    shared[ITEM] = own;
    SYNC_GROUP();
    if (OWN_LANE < step) own += shared[ITEM + step];
    SYNC_GROUP();
  }
  if (OWN_LANE == 0 && OWN_ROW < rows) out[OWN_ROW] = beta == 0 ? alpha * own : alpha * own + beta * out[OWN_ROW];
}
