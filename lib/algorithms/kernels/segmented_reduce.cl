// `lanes` neighbouring work-items, a power of two up to a warp, share each segment. One that is too long for them is left
// to the whole group afterwards. With GROUP lanes, every one is.

#define AT_ONCE 8

INLINE SUM fold(global const SUM* in, ulong i, ulong end, uint stride, SUM identity, Bound bound) {
  SUM sum = identity;
  for (; i + (AT_ONCE - 1) * stride < end; i += AT_ONCE * stride) {
    SUM part[AT_ONCE];
    UNROLLED(int k = 0; k < AT_ONCE; ++k) part[k] = in[i + k * stride];
    UNROLLED(int k = 1; k < AT_ONCE; ++k) part[0] = combine(part[0], part[k], bound);
    sum = combine(sum, part[0], bound);
  }
  if (i >= end) return sum;
  SUM rest[AT_ONCE - 1];
  UNROLLED(int k = 0; k < AT_ONCE - 1; ++k) rest[k] = i + k * stride < end ? in[i + k * stride] : identity;
  UNROLLED(int k = 0; k < AT_ONCE - 1; ++k) sum = combine(sum, rest[k], bound);
  return sum;
}

// Offsets that are wrong lead nowhere else.
#define OFFSET(segment) min((ulong)(long)offsets[segment], count)

KERNEL segmented_reduce(global const SUM* in, ulong count, global const INDEX* offsets, ulong segments, uint lane_bits,
                        global SUM* out, SUM identity, SUM empty PARAMETERS) {
  local SUM shared[WARPS];
  local uint is_left[GROUP], any_is_left;
  const Bound bound = BOUND;
  const uint lanes = 1U << lane_bits, slot = ITEM >> lane_bits, lane = ITEM & (lanes - 1), slots = GROUP >> lane_bits;
  const ulong first = get_group_id(0) * slots, segment = first + slot;
  if (lanes < GROUP) {
    if (ITEM == 0) any_is_left = 0;
    SYNC_GROUP();
    const ulong begin = segment < segments ? OFFSET(segment) : 0, end = segment < segments ? OFFSET(segment + 1) : 0;
    const bool is_long = end > begin + 256 * lanes;
    SUM sum = fold(in, begin + lane, is_long ? 0 : end, lanes, identity, bound);
    for (uint step = 1; step < min(lanes, (uint)WARP); step *= 2) sum = combine(sum_from_below(sum, step), sum, bound);
    if (lane == lanes - 1 && segment < segments && !is_long) out[segment] = end > begin ? sum : empty;
    if (lane == 0) is_left[slot] = is_long;
    if (lane == 0 && is_long) atomic_or(&any_is_left, 1);
    SYNC_GROUP();
    if (any_is_left == 0) return;
  }
  for (uint next = 0; next < slots; ++next) {
    if (lanes < GROUP && !is_left[next]) continue;
    const ulong begin = OFFSET(first + next), end = OFFSET(first + next + 1);
    SUM total;
    scan_warps(scan_warp(fold(in, begin + ITEM, end, GROUP, identity, bound), bound), identity, shared, &total, bound);
    if (ITEM == 0) out[first + next] = end > begin ? total : empty;
    SYNC_GROUP();
  }
}
