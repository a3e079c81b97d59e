// Scans within a group, of values of type SUM under `combine`, which need only be associative. The order of the
// operations is fixed.

#define SUM_WORDS ((sizeof(SUM) + 3) / 4)
#define SHUFFLED(name, shuffle)                                                                       \
  INLINE SUM name(SUM value, uint lanes) {                                                            \
    union {                                                                                           \
      SUM whole;                                                                                      \
      uint words[SUM_WORDS];                                                                          \
    } both;                                                                                           \
    both.words[SUM_WORDS - 1] = 0;                                                                    \
    both.whole = value;                                                                               \
    UNROLLED(uint w = 0; w < SUM_WORDS; ++w) both.words[w] = shuffle(both.words[w], lanes);           \
    return both.whole;                                                                                \
  }
SHUFFLED(sum_from_below, from_below)
SHUFFLED(sum_from_lane, from_lane)

// Inclusive.
INLINE SUM scan_warp(SUM value, Bound bound) {
  UNROLLED(uint step = 1; step < WARP; step *= 2) {
    const SUM lower = sum_from_below(value, step);
    if (LANE >= step) value = combine(lower, value, bound);
  }
  return value;
}

// `own` counts in each warp's last lane. Gives the sum of the earlier warps, and of all. `shared` has WARPS elements.
INLINE SUM scan_warps(SUM own, SUM identity, local SUM* shared, SUM* total, Bound bound) {
  if (LANE == WARP - 1) shared[OWN_WARP] = own;
  SYNC_GROUP();
#if NVIDIA
  SUM earlier = identity;
  *total = shared[0];
  UNROLLED(uint warp = 1; warp < WARPS; ++warp) {
    if (warp == OWN_WARP) earlier = *total;
    *total = combine(*total, shared[warp], bound);
  }
  return earlier;
#else
  for (uint step = 1; step < GROUP; step *= 2) {
    if (ITEM >= step) own = combine(shared[ITEM - step], own, bound);
    SYNC_GROUP();
    shared[ITEM] = own;
    SYNC_GROUP();
  }
  *total = shared[GROUP - 1];
  return ITEM == 0 ? identity : shared[ITEM - 1];
#endif
}
