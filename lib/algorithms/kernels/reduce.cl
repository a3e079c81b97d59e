// Each group reduces every so many tiles, and then one group reduces their results.

INLINE SUM reduce_group(SUM own, SUM identity, local SUM* shared, Bound bound) {
  SUM total;
  scan_warps(scan_warp(own, bound), identity, shared, &total, bound);
  return total;
}

KERNEL reduce_tiles(global const void* first, global const void* second, ulong count, global void* partials,
                    SUM identity PARAMETERS) {
  local SUM shared[WARPS];
  const Bound bound = BOUND;
  SUM sum = identity;
  for (ulong tile = get_group_id(0); tile * TILE < count; tile += get_num_groups(0)) {
    const uint length = filled(tile, count);
    X x[ITEMS];
    Y y[ITEMS];
    LOAD_TILE(X, x, first, tile, length, ZERO(X))
    if (INPUTS == 2) LOAD_TILE(Y, y, second, tile, length, ZERO(Y))
    // Summing a tile apart keeps a long sum of reals accurate.
    SUM part = identity;
    EACH_ELEMENT(length, part = combine(part, map(x[k], INPUTS == 2 ? y[k] : ZERO(Y), tile * TILE + PLACE(k), bound), bound))
    sum = combine(sum, part, bound);
  }
  sum = reduce_group(sum, identity, shared, bound);
  if (ITEM == 0) ((global SUM*)partials)[get_group_id(0)] = sum;
}

KERNEL reduce_partials(global const void* partials, uint count, global void* result, SUM identity PARAMETERS) {
  local SUM shared[WARPS];
  const Bound bound = BOUND;
  SUM sum = identity;
  for (uint i = ITEM; i < count; i += GROUP) sum = combine(sum, ((global const SUM*)partials)[i], bound);
  sum = reduce_group(sum, identity, shared, bound);
  if (ITEM == 0) *(global R*)result = RESULT(sum);
}
