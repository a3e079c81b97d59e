// An input that the expression does not have is null.
KERNEL transform(global const void* first, global const void* second, global void* out, ulong count PARAMETERS) {
  const Bound bound = BOUND;
  const ulong tile = get_group_id(0);
  const uint length = filled(tile, count);
  X x[ITEMS];
  Y y[ITEMS];
  R results[ITEMS];
  UNROLLED(int k = 0; k < ITEMS; ++k) x[k] = ZERO(X), y[k] = ZERO(Y), results[k] = ZERO(R);
  if (INPUTS >= 1) LOAD_TILE(X, x, first, tile, length, ZERO(X))
  if (INPUTS >= 2) LOAD_TILE(Y, y, second, tile, length, ZERO(Y))
  EACH_ELEMENT(length, results[k] = map(x[k], y[k], tile * TILE + PLACE(k), bound))
  STORE_TILE(R, results, out, tile, length)
}
