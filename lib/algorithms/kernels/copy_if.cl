// Gives a bit for each of the work-item's elements that is kept. With equality.cl, that is the first of each run.
INLINE uint load_and_count(global const void* in, ulong tile, ulong count, X* values, uint* runs, Bound bound) {
  const uint length = filled(tile, count);
  LOAD_TILE(X, values, in, tile, length, ZERO(X))
  uint kept = 0;
#ifdef K
  global const X* start = (global const X*)in + tile * TILE;
  EACH_ELEMENT(length, kept |= (uint)(k % 4 != 0 ? !same_key(values[k - (k != 0)], values[k])
                                                 : (tile == 0 && PLACE(k) == 0) || !same_key((start + PLACE(k))[-1], values[k])) << k)
#else
  EACH_ELEMENT(length, kept |= (uint)keeps(values[k], tile * TILE + PLACE(k), bound) << k)
#endif
  UNROLLED(int round = 0; round < ROUNDS; ++round) runs[round] = popcount(kept >> 4 * round & 15);
  return kept;
}

#if !LOOKS_BACK
KERNEL count_tiles(global const void* in, ulong count, global void* counts PARAMETERS) {
  local uint shared[WARPS];
  const Bound bound = BOUND;
  X values[ITEMS];
  uint runs[ROUNDS], total;
  load_and_count(in, get_group_id(0), count, values, runs, bound);
  scan_runs(runs, 0, shared, &total, bound);
  if (ITEM == 0) ((global ulong*)counts)[get_group_id(0)] = total;
}
#endif

// If it STAGES, the tile is packed in local memory, so that its writes are contiguous.
KERNEL copy_if(global const void* in, global void* out, ulong count, global void* board, global void* copied PARAMETERS) {
  local uint shared[WARPS];
  local ulong before[1];
  local X packed[STAGES ? TILE : 1];
  const Bound bound = BOUND;
  const ulong tile = take_tile(board, (local uint*)before);
  X values[ITEMS];
  uint runs[ROUNDS], total;
  const uint kept = load_and_count(in, tile, count, values, runs, bound);
  const uint in_tile = scan_runs(runs, 0, shared, &total, bound);
#define PACK(target)                                           \
  UNROLLED(int round = 0; round < ROUNDS; ++round) {           \
    uint place = in_tile + runs[round];                        \
    UNROLLED(int k = 4 * round; k < 4 * round + 4; ++k) {      \
      if ((kept >> k & 1) != 0) target[place++] = values[k];   \
    }                                                          \
  }
  if (STAGES) PACK(packed)
  if (!LOOKS_BACK) SYNC_GROUP();
  const ulong prefix = before_tile(board, tile, total, 0, before, bound);
  global X* own = (global X*)out + prefix;
  if (!STAGES) PACK(own)
  for (uint i = ITEM; STAGES && i < total; i += GROUP) own[i] = packed[i];
  if (ITEM == 0 && tile == get_num_groups(0) - 1) *(global ulong*)copied = prefix + total;
}
