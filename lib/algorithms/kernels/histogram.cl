// `bin_of` gives a long, which is no bin if it is negative or too large. A count has WORDS words, the low one first.

INLINE void add_to_bin(global uint* counts, ulong bin, uint added) {
  const uint before = atomic_add(&counts[bin * WORDS], added);
  if (WORDS == 2 && before + added < before) atomic_inc(&counts[bin * WORDS + 1]);
}

KERNEL clear(global void* counts, ulong bins PARAMETERS) {
  if (get_global_id(0) < bins * WORDS) ((global uint*)counts)[get_global_id(0)] = 0;
}

#define FOR_EACH_BIN(statement)                                                           \
  for (ulong tile = get_group_id(0); tile * TILE < count; tile += get_num_groups(0)) {    \
    const uint length = filled(tile, count);                                              \
    X values[ITEMS];                                                                      \
    LOAD_TILE(X, values, in, tile, length, ZERO(X))                                             \
    EACH_ELEMENT(length, const ulong bin = bin_of(values[k], tile * TILE + PLACE(k), bound); if (bin < bins) statement) \
  }

KERNEL count_in_group(global const void* in, ulong count, global void* counts, uint bins, local uint* own PARAMETERS) {
  const Bound bound = BOUND;
  for (uint bin = ITEM; bin < bins; bin += GROUP) own[bin] = 0;
  SYNC_GROUP();
  FOR_EACH_BIN(atomic_inc(&own[(uint)bin]))
  SYNC_GROUP();
  for (uint bin = ITEM; bin < bins; bin += GROUP) {
    if (own[bin] != 0) add_to_bin((global uint*)counts, bin, own[bin]);
  }
}

KERNEL count_directly(global const void* in, ulong count, global void* counts, ulong bins PARAMETERS) {
  const Bound bound = BOUND;
  FOR_EACH_BIN(add_to_bin((global uint*)counts, bin, 1))
}
