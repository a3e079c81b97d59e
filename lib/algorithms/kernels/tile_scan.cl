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
// One pass, with an order of operations that no timing changes. A tile publishes its own sum, and adds up those before it
// in its batch of WARP tiles. A batch's last tile publishes the batch's sum, and then its whole prefix. To find that of
// earlier batches, a tile starts from the nearest whole prefix and adds the sums after it from the left, which gives the
// same bits wherever it starts.
//
// `board` begins as zeros. Its first word counts out the tiles, so that a group waits only for groups that have started,
// and NVIDIA's GPUs keep those running. Then come a word for each tile and for each batch: a PREFIX above a state.
#define OWN_SUM 1
#define WHOLE_PREFIX 2

INLINE ulong take_tile(global void* board, local uint* ticket) {
  if (ITEM == 0) *ticket = atomic_inc((global uint*)board);
  SYNC_GROUP();
  return *ticket;
}

typedef union {
  PREFIX value;
  uint halves[sizeof(PREFIX) / 4];
} PrefixBits;

INLINE ulong word_of(PREFIX value, uint state) {
  const PrefixBits bits = {value};
  return upsample(sizeof(PREFIX) == 4 ? 0 : bits.halves[sizeof(PREFIX) / 4 - 1], bits.halves[0]) << 2 | state;
}

INLINE PREFIX prefix_in(ulong word) {
  PrefixBits bits;
  UNROLLED(int k = 0; k < sizeof(PREFIX) / 4; ++k) bits.halves[k] = word >> (2 + 32 * k);
  return bits.value;
}

INLINE PREFIX prefix_from(PREFIX value, uint lanes, bool is_below) {
  PrefixBits bits = {value};
  UNROLLED(int k = 0; k < sizeof(PREFIX) / 4; ++k) {
    bits.halves[k] = is_below ? from_below(bits.halves[k], lanes) : from_lane(bits.halves[k], lanes);
  }
  return bits.value;
}

// The first warp calls this.
INLINE PREFIX look_back(volatile global ulong* tiles, long tile, PREFIX own, PREFIX identity, Bound bound) {
  volatile global ulong* batches = tiles + get_num_groups(0);
  const long batch = tile / WARP, seen = batch - 1 - LANE;
  const uint place = tile % WARP;
  ulong of_tile = word_of(own, OWN_SUM), of_batch = word_of(identity, WHOLE_PREFIX);
  if (LANE == 0) tiles[tile] = of_tile;
  do {
    if (LANE < place) of_tile = tiles[tile - place + LANE];
    if (seen >= 0) of_batch = batches[seen];
  } while (ballot(of_tile == 0) != 0);
  PREFIX in_batch = prefix_in(of_tile);
  UNROLLED(uint step = 1; step < WARP; step *= 2) {
    const PREFIX older = prefix_from(in_batch, step, true);
    if (LANE >= step) in_batch = COMBINE_PREFIXES(older, in_batch);
  }
  const bool ends_batch = place == WARP - 1 && LANE == WARP - 1;
  if (ends_batch) batches[batch] = word_of(in_batch, OWN_SUM);

  uint whole;
  while (whole = ballot((of_batch & WHOLE_PREFIX) != 0), whole == 0 || (ballot(of_batch == 0) & (whole ^ (whole - 1))) != 0) {
    if (seen >= 0) of_batch = batches[seen];
  }
  int lane = popcount(~whole & (whole - 1));
  PREFIX prefix = prefix_from(prefix_in(of_batch), lane, false);
  while (--lane >= 0) prefix = COMBINE_PREFIXES(prefix, prefix_from(prefix_in(of_batch), lane, false));
  if (ends_batch) batches[batch] = word_of(COMBINE_PREFIXES(prefix, in_batch), WHOLE_PREFIX);
  return place == 0 ? prefix : COMBINE_PREFIXES(prefix, prefix_from(in_batch, place - 1, false));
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
