// A tail is the last element of a run of equal keys, and its place among the tails is its run's place in the output.
//
// A tile writes, for each of its tails, the sum of as much of that run as it has. What follows its last tail is its carry,
// which belongs to a run that ends later. The carries, keyed by the places of those runs, are reduced by this same code
// under CARRIES, which puts each sum in front of what that place has. So reals are grouped alike in every run.

// Gives a bit for each of the work-item's elements that is a tail.
INLINE uint load_tails(global const void* in, ulong tile, ulong count, K* keys) {
  const uint length = filled(tile, count);
  LOAD_TILE(K, keys, in, tile, length, ZERO(K))
  global const K* start = (global const K*)in + tile * TILE;
  const uint last = count - tile * TILE <= TILE ? length - 1 : TILE;
  uint tails = 0;
  EACH_ELEMENT(length, tails |= (uint)(PLACE(k) == last || !same_key(keys[k], k % 4 != 3 ? keys[k + (k % 4 != 3)] : start[PLACE(k) + 1])) << k)
  return tails;
}

// A byte for each round.
INLINE uint tails_by_round(uint tails) {
  uint counts = 0;
  UNROLLED(int round = 0; round < ROUNDS; ++round) counts |= popcount(tails >> 4 * round & 15) << 8 * round;
  return counts;
}

#if !LOOKS_BACK && !CARRIES
KERNEL count_tails(global const void* in, ulong count, global void* counts PARAMETERS) {
  local uint total;
  if (ITEM == 0) total = 0;
  SYNC_GROUP();
  K keys[ITEMS];
  atomic_add(&total, popcount(load_tails(in, get_group_id(0), count, keys)));
  SYNC_GROUP();
  if (ITEM == 0) ((global ulong*)counts)[get_group_id(0)] = total;
}
#endif

// For each round, `open` gets the sum from the warp's last tail before the work-item's run. Returns the same for the
// warp's end.
INLINE SUM scan_open_runs(const SUM* values, uint tails, SUM identity, SUM* open, Bound bound) {
  SUM so_far = identity;
  UNROLLED(int round = 0; round < ROUNDS; ++round) {
    SUM sum = identity;
    UNROLLED(int k = 4 * round; k < 4 * round + 4; ++k) sum = (tails >> k & 1) != 0 ? identity : combine(sum, values[k], bound);
    const uint ending = ballot((tails >> 4 * round & 15) != 0);
    const uint reach = LANE - (31 - clz((ending & (~0U >> (31 - LANE))) | 1));
    UNROLLED(uint step = 1; step < WARP; step *= 2) {
      const SUM lower = sum_from_below(sum, step);
      if (step <= reach) sum = combine(lower, sum, bound);
    }
    const SUM lower = sum_from_below(sum, 1), whole = sum_from_lane(sum, WARP - 1);
    open[round] = LANE == 0 ? so_far : (ending & ((1U << LANE) - 1)) != 0 ? lower : combine(so_far, lower, bound);
    so_far = ending != 0 ? whole : combine(so_far, whole, bound);
  }
  return so_far;
}

// If it STAGES, the results are packed in local memory, so that their writes are contiguous.
KERNEL reduce_by_key(global const void* in_keys, global const void* in_values, ulong count, global void* out_keys,
                     global void* out_sums, global void* board, global void* runs, global void* carry_places,
                     global void* carries, SUM identity PARAMETERS) {
  local uint warp_tails[WARPS];
  local SUM warp_sums[WARPS];
  local ulong before[1];
  local K packed_keys[STAGES ? TILE : 1];
  local SUM packed_sums[STAGES ? TILE : 1];
  const Bound bound = BOUND;
  const ulong tile = take_tile(board, (local uint*)before);
  K keys[ITEMS];
  SUM values[ITEMS], open[ROUNDS];
  LOAD_TILE(SUM, values, in_values, tile, filled(tile, count), identity)
  const uint tails = load_tails(in_keys, tile, count, keys);

  const uint own_counts = tails_by_round(tails);
  uint counts = own_counts;
  UNROLLED(uint step = 1; step < WARP; step *= 2) {
    const uint lower = from_below(counts, step);
    if (LANE >= step) counts += lower;
  }
  const uint warp_counts = from_lane(counts, WARP - 1);
  uint places[ROUNDS], in_warp = 0;
  UNROLLED(int round = 0; round < ROUNDS; ++round) {
    places[round] = in_warp + ((counts - own_counts) >> 8 * round & 255);
    in_warp += warp_counts >> 8 * round & 255;
  }
  const SUM warp_sum = scan_open_runs(values, tails, identity, open, bound);
  if (LANE == 0) warp_tails[OWN_WARP] = in_warp, warp_sums[OWN_WARP] = warp_sum;
  SYNC_GROUP();
  uint total = 0, earlier_tails = 0;
  SUM carry = identity, earlier = identity;
  for (uint warp = 0; warp < WARPS; ++warp) {
    if (warp == OWN_WARP) earlier_tails = total, earlier = carry;
    total += warp_tails[warp];
    carry = warp_tails[warp] != 0 ? warp_sums[warp] : combine(carry, warp_sums[warp], bound);
  }

#define EACH_TAIL(statement)                                                                   \
  UNROLLED(int round = 0; round < ROUNDS; ++round) {                                           \
    uint place = earlier_tails + places[round];                                                \
    SUM sum = places[round] == 0 ? combine(earlier, open[round], bound) : open[round];         \
    UNROLLED(int k = 4 * round; k < 4 * round + 4; ++k) {                                      \
      sum = combine(sum, values[k], bound);                                                    \
      if ((tails >> k & 1) == 0) continue;                                                     \
      statement;                                                                               \
      ++place, sum = identity;                                                                 \
    }                                                                                          \
  }
  const bool is_last = tile == get_num_groups(0) - 1;
#if CARRIES
  global SUM* sums = (global SUM*)out_sums;
  EACH_TAIL(sums[keys[k]] = combine(sum, sums[keys[k]], bound))
  const ulong next_place = is_last ? 0 : ((global const K*)in_keys)[(tile + 1) * TILE];
#else
  if (STAGES) EACH_TAIL((packed_keys[place] = keys[k], packed_sums[place] = sum))
  if (!LOOKS_BACK) SYNC_GROUP();
  const ulong prefix = before_tile(board, tile, total, 0, before, bound), next_place = prefix + total;
  global K* distinct = (global K*)out_keys + prefix;
  global SUM* sums = (global SUM*)out_sums + prefix;
  if (!STAGES) EACH_TAIL((distinct[place] = keys[k], sums[place] = sum))
  for (uint i = ITEM; STAGES && i < total; i += GROUP) distinct[i] = packed_keys[i], sums[i] = packed_sums[i];
  if (ITEM == 0 && is_last) *(global ulong*)runs = next_place;
#endif
  if (ITEM == 0 && !is_last) ((global ulong*)carry_places)[tile] = next_place, ((global SUM*)carries)[tile] = carry;
}
