// A tail is the last element of a run of equal keys, and its place among the tails is its run's place in the output.
//
// A tile writes, for each of its tails, the sum of as much of that run as it has. What follows its last tail is its carry,
// which belongs to a run that ends later. The carries, keyed by the places of those runs, are reduced by this same code
// under CARRIES, which puts each sum in front of what that place has. So reals are grouped alike in every run.

// The work-item's elements are next to one another. Gives a bit for each that is a tail.
INLINE uint load_tails(global const void* in, ulong tile, ulong count, K* keys) {
  const uint length = filled(tile, count);
  LOAD_TILE(K, keys, in, tile, length, ZERO(K))
  const ulong first = tile * TILE + PLACE(0);
  const K next = first + ITEMS < count ? ((global const K*)in)[first + ITEMS] : ZERO(K);
  uint tails = 0;
  UNROLLED(int k = 0; k < ITEMS; ++k) tails |= (uint)!same_key(keys[k], k + 1 < ITEMS ? keys[(k + 1) % ITEMS] : next) << k;
  if (first + ITEMS < count) return tails;
  const uint last = first < count ? 1U << (count - 1 - first) : 0;
  return last == 0 ? 0 : (tails & (last - 1)) | last;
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

// What some elements hand on to those after them: their tails, and the sum since the last one.
typedef struct {
  uint tails;
  SUM open;
} Progress;

INLINE Progress followed_by(Progress a, Progress b, Bound bound) {
  const Progress both = {a.tails + b.tails, b.tails != 0 ? b.open : combine(a.open, b.open, bound)};
  return both;
}

INLINE Progress progress_from_below(Progress own, uint lanes) {
  const Progress lower = {from_below(own.tails, lanes), sum_from_below(own.open, lanes)};
  return lower;
}

// Gives that of the earlier work-items, and of all. `shared` has WARPS elements.
INLINE Progress scan_progress(Progress own, SUM identity, local Progress* shared, Progress* total, Bound bound) {
  UNROLLED(uint step = 1; step < WARP; step *= 2) {
    const Progress lower = progress_from_below(own, step);
    if (LANE >= step) own = followed_by(lower, own, bound);
  }
  if (LANE == WARP - 1) shared[OWN_WARP] = own;
  const Progress lower = progress_from_below(own, 1);
  SYNC_GROUP();
  Progress earlier = {0, identity};
  *total = shared[0];
  for (uint warp = 1; warp < WARPS; ++warp) {
    if (warp == OWN_WARP) earlier = *total;
    *total = followed_by(*total, shared[warp], bound);
  }
  return LANE == 0 ? earlier : followed_by(earlier, lower, bound);
}

// If it STAGES, the results are packed in local memory, so that their writes are contiguous. The keys are read again,
// which frees their registers. The gaps keep the work-items in different banks.
#define SPREAD(place) ((place) + (place) / 32)

KERNEL reduce_by_key(global const void* in_keys, global const void* in_values, ulong count, global void* out_keys,
                     global void* out_sums, global void* board, global void* runs, global void* carry_places,
                     global void* carries, SUM identity PARAMETERS) {
  local Progress shared[WARPS];
  local ulong before[1];
  local ushort packed_tails[STAGES ? SPREAD(TILE) : 1];
  local SUM packed_sums[STAGES ? SPREAD(TILE) : 1];
  const Bound bound = BOUND;
  const ulong tile = take_tile(board, (local uint*)before);
  K keys[ITEMS];
  SUM values[ITEMS];
  LOAD_TILE(SUM, values, in_values, tile, filled(tile, count), identity)
  uint tails = load_tails(in_keys, tile, count, keys);
  Progress own = {popcount(tails), identity}, total;
  UNROLLED(int k = 0; k < ITEMS; ++k) own.open = (tails >> k & 1) != 0 ? identity : combine(own.open, values[k], bound);
  Progress so_far = scan_progress(own, identity, shared, &total, bound);
  tails = from_lane(tails, LANE);  // otherwise the compiler keeps each bit in a register of its own until now

#define EACH_TAIL(statement)                                  \
  if (tails != 0) UNROLLED(int k = 0; k < ITEMS; ++k) {       \
    const uint place = so_far.tails;                          \
    const SUM sum = combine(so_far.open, values[k], bound);   \
    const bool is_tail = (tails >> k & 1) != 0;               \
    if (is_tail) statement;                                   \
    so_far.tails += is_tail, so_far.open = is_tail ? identity : sum; \
  }
  const bool is_last = tile == get_num_groups(0) - 1;
#if CARRIES
  global SUM* sums = (global SUM*)out_sums;
  EACH_TAIL(sums[keys[k]] = combine(sum, sums[keys[k]], bound))
  const ulong next_place = is_last ? 0 : ((global const K*)in_keys)[(tile + 1) * TILE];
#else
  if (STAGES) EACH_TAIL((packed_tails[SPREAD(place)] = PLACE(k), packed_sums[SPREAD(place)] = sum))
  if (!LOOKS_BACK) SYNC_GROUP();
  const ulong prefix = before_tile(board, tile, total.tails, 0, before, bound), next_place = prefix + total.tails;
  global K* distinct = (global K*)out_keys + prefix;
  global SUM* sums = (global SUM*)out_sums + prefix;
  if (!STAGES) EACH_TAIL((distinct[place] = keys[k], sums[place] = sum))
  for (uint i = ITEM; STAGES && i < total.tails; i += GROUP) {
    distinct[i] = ((global const K*)in_keys)[tile * TILE + packed_tails[SPREAD(i)]];
    sums[i] = packed_sums[SPREAD(i)];
  }
  if (ITEM == 0 && is_last) *(global ulong*)runs = next_place;
#endif
  if (ITEM == 0 && !is_last) ((global ulong*)carry_places)[tile] = next_place, ((global SUM*)carries)[tile] = total.open;
}
