// A matrix times a vector: `lanes` neighbouring work-items, a power of two, share each row.

#define OWN_ROW (get_global_id(0) / lanes)
#define OWN_LANE (ITEM & (lanes - 1))

INLINE void finish_row(V own, uint lanes, ulong rows, local V* shared, V alpha, V beta, global X* out) {
  for (uint step = lanes / 2; step != 0; step /= 2) {
    shared[ITEM] = own;
    SYNC_GROUP();
    if (OWN_LANE < step) own += shared[ITEM + step];
    SYNC_GROUP();
  }
  if (OWN_LANE == 0 && OWN_ROW < rows) store_scaled(out + OWN_ROW, own, alpha, beta);
}
