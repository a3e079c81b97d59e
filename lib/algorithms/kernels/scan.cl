INLINE SUM load_and_scan(global const void* in, ulong tile, uint length, SUM* values, SUM* runs, SUM identity,
                         local SUM* shared, SUM* total, Bound bound) {
  LOAD_TILE(SUM, values, in, tile, length, identity)
  UNROLLED(int round = 0; round < ROUNDS; ++round) {
    runs[round] = values[4 * round];
    UNROLLED(int k = 1; k < 4; ++k) runs[round] = combine(runs[round], values[4 * round + k], bound);
  }
  return scan_runs(runs, identity, shared, total, bound);
}

#if !LOOKS_BACK
KERNEL sum_tiles(global const void* in, ulong count, global void* sums, SUM identity PARAMETERS) {
  local SUM shared[WARPS];
  const Bound bound = BOUND;
  const ulong tile = get_group_id(0);
  SUM values[ITEMS], runs[ROUNDS], total;
  load_and_scan(in, tile, filled(tile, count), values, runs, identity, shared, &total, bound);
  if (ITEM == 0) ((global SUM*)sums)[tile] = total;
}
#endif

KERNEL scan(global const void* in, global void* out, ulong count, global void* board, SUM identity, SUM initial,
            uint is_inclusive PARAMETERS) {
  local SUM shared[WARPS + 1];
  const Bound bound = BOUND;
  const ulong tile = take_tile(board, (local uint*)&shared[WARPS]);
  const uint length = filled(tile, count);
  SUM values[ITEMS], runs[ROUNDS], total;
  const SUM in_tile = load_and_scan(in, tile, length, values, runs, identity, shared, &total, bound);
  const SUM prefix = before_tile(board, tile, total, identity, &shared[WARPS], bound);
  const SUM before = combine(combine(initial, prefix, bound), in_tile, bound);
  UNROLLED(int round = 0; round < ROUNDS; ++round) {
    SUM sum = combine(before, runs[round], bound);
    UNROLLED(int k = 4 * round; k < 4 * round + 4; ++k) {
      const SUM next = combine(sum, values[k], bound);
      values[k] = is_inclusive ? next : sum;
      sum = next;
    }
  }
  STORE_TILE(SUM, values, out, tile, length)
}
