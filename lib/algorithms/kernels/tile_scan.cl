// What comes before each run of a tile, and before the tile.

// Replaces the sum of each of the work-item's runs by that of all before it in its warp. Gives that of earlier warps.
INLINE SUM scan_runs(SUM* runs, SUM identity, local SUM* shared, SUM* total, Bound bound) {
  SUM so_far = identity;
  UNROLLED(int round = 0; round < ROUNDS; ++round) {
    const SUM inclusive = scan_warp(runs[round], bound);
    const SUM lower = sum_from_below(inclusive, 1);
    runs[round] = LANE == 0 ? so_far : combine(so_far, lower, bound);
    so_far = combine(so_far, sum_from_lane(inclusive, WARP - 1), bound);
  }
  return scan_warps(so_far, identity, shared, total, bound);
}

#if LOOKS_BACK
// One pass: a tile publishes its own sum, adds up those before it until it meets one that has its whole prefix, and
// publishes that. `board` begins as zeros. Its first word counts out the tiles, so that a group waits only for groups
// that have started, and NVIDIA's GPUs keep those running. Each other word is a PREFIX above a state.
#define OWN_SUM 1
#define WHOLE_PREFIX 2

INLINE ulong take_tile(global void* board, local uint* ticket) {
  if (ITEM == 0) *ticket = atomic_inc((global uint*)board);
  SYNC_GROUP();
  return *ticket;
}

INLINE PREFIX prefix_from(PREFIX value, uint lanes, bool is_above) {
  const uint low = is_above ? from_above(value, lanes) : from_lane(value, lanes);
  if (sizeof(PREFIX) == 4) return low;
  const uint high = (ulong)value >> 32;
  return upsample(is_above ? from_above(high, lanes) : from_lane(high, lanes), low);
}

// The first warp calls this.
INLINE PREFIX look_back(volatile global ulong* words, long tile, PREFIX own, PREFIX identity, Bound bound) {
  if (LANE == 0) words[tile] = (ulong)own << 2 | OWN_SUM;
  PREFIX prefix = identity;
  for (long seen = tile - 1 - LANE;; seen -= WARP) {
    ulong word = (ulong)identity << 2 | WHOLE_PREFIX;
    uint whole, wanted;
    do {
      if (seen >= 0) word = words[seen];
      whole = ballot((word & WHOLE_PREFIX) != 0);
      wanted = whole ^ (whole - 1);  // the lanes up to the first that has one
    } while ((ballot(word == 0) & wanted) != 0);
    PREFIX sum = (wanted >> LANE & 1) != 0 ? (PREFIX)(word >> 2) : identity;
    UNROLLED(uint step = 1; step < WARP; step *= 2) {
      const PREFIX older = prefix_from(sum, step, true);
      if (LANE + step < WARP) sum = COMBINE_PREFIXES(older, sum);
    }
    prefix = COMBINE_PREFIXES(prefix_from(sum, 0, false), prefix);
    if (whole != 0) break;
  }
  if (LANE == 0) words[tile] = (ulong)COMBINE_PREFIXES(prefix, own) << 2 | WHOLE_PREFIX;
  return prefix;
}

INLINE PREFIX before_tile(global void* board, ulong tile, PREFIX own, PREFIX identity, local PREFIX* shared, Bound bound) {
  if (OWN_WARP == 0) {
    const PREFIX prefix = look_back((volatile global ulong*)board + 1, tile, own, identity, bound);
    if (LANE == 0) *shared = prefix;
  }
  SYNC_GROUP();
  return *shared;
}
#else
// No group waits for another: `board` has the inclusive scan of the tiles' sums, from earlier launches.
#define take_tile(board, ticket) get_group_id(0)
#define before_tile(board, tile, own, identity, shared, bound) ((tile) == 0 ? (identity) : ((global const PREFIX*)(board))[(tile) - 1])
#endif
