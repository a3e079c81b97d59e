// One pass of a radix sort, from the lowest digit up. Each tile sorts its keys by the digit, learns from the `board` where
// its first key of each digit goes, and moves them.

// A warp has a stretch of the tile, which it takes in order, so that equal keys stay in theirs.
#define PLACE(k) (OWN_WARP * (WARP * ITEMS) + LANE + (k) * WARP)

// A warp's counts have 16 bits each.
typedef union {
  ushort of[DIGITS];
  uint pairs[DIGITS / 2];
} Counts;

// Counts the warp's digits, and puts above each its rank among those that are the same.
INLINE void rank_in_warp(uint* digits, local Counts* counts) {
  UNROLLED(uint pair = 0; pair < DIGITS / 2; pair += WARP) counts->pairs[pair + LANE] = 0;
#if NVIDIA
  SYNC_WARP();
  // Atomics on one word take turns, and the high digits of small numbers are all alike.
  const uint first = from_lane(digits[0], 0);
  uint differences = 0;
  UNROLLED(int k = 0; k < ITEMS; ++k) differences |= digits[k] ^ first;
  if (ballot(differences != 0) == 0) {
    UNROLLED(int k = 0; k < ITEMS; ++k) digits[k] |= (k * WARP + LANE) << 16;
    if (LANE == 0) counts->of[first] = ITEMS * WARP;
    return;
  }
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    const uint low_bit = digits[k] % 2 * 16;
    digits[k] |= atomic_add(&counts->pairs[digits[k] / 2], 1U << low_bit) >> low_bit << 16;
    SYNC_WARP();
  }
#else
  UNROLLED(int k = 0; k < ITEMS; ++k) digits[k] |= counts->of[digits[k]]++ << 16;
#endif
}

// `order` has each key's digit above its place in the tile. It is sorted if lanes whose atomics met were served from the
// lowest up. A GPU does that but does not promise it, so odd-even transposition mends what is out of order.
INLINE void take_order(local uint* order, uint* taken) {
#if NVIDIA
  for (uint parity = 0;; parity ^= 1) {
    bool is_wrong = false;
    UNROLLED(int k = 0; k < ITEMS; ++k) {
      const uint i = k * GROUP + ITEM;
      taken[k] = order[i];
      is_wrong |= i != 0 && order[i - 1] > taken[k];
    }
    if (!sync_group_or(is_wrong)) return;
    for (uint i = 2 * ITEM + parity; i + 1 < TILE; i += 2 * GROUP) {
      const uint low = order[i], high = order[i + 1];
      order[i] = min(low, high), order[i + 1] = max(low, high);
    }
    SYNC_GROUP();
  }
#else
  UNROLLED(int k = 0; k < ITEMS; ++k) taken[k] = order[k * GROUP + ITEM];
  SYNC_GROUP();
#endif
}

// The writes are in sorted order, so that each digit's are contiguous.
#define MOVE(Type, own, to)                                                                     \
  UNROLLED(int k = 0; k < ITEMS; ++k) ((local Type*)staged)[PLACE(k)] = own[k];                 \
  SYNC_GROUP();                                                                                 \
  UNROLLED(int k = 0; k < ITEMS; ++k) {                                                         \
    const uint i = k * GROUP + ITEM;                                                            \
    if (i < length) to[targets[order[k] >> 16] + i] = ((local Type*)staged)[order[k] & 0xffff]; \
  }

// Asks the cache for a tile.
INLINE void fetch_ahead(global const void* start, uint bytes) {
#if NVIDIA
  for (uint at = ITEM * 64; at < bytes; at += GROUP * 64) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((ulong)start + at));
#endif
}

INLINE void move_tile(global const KEY* keys, global KEY* new_keys, global const VALUE* values, global VALUE* new_values,
                      uint length, KEY reverse, uint shift, Board board, local Counts* counts, local uint* shared,
                      local ulong* targets, local void* staged, Bound bound) {
  KEY own[ITEMS];
  uint order[ITEMS];
  UNROLLED(int k = 0; k < ITEMS; ++k) own[k] = PLACE(k) < length ? keys[PLACE(k)] : 0;
  if (HAS_VALUES) fetch_ahead(values, length * sizeof(VALUE));
  // What lies past the end has the last digit, and so stays past the end.
  UNROLLED(int k = 0; k < ITEMS; ++k) order[k] = PLACE(k) < length ? digit_of(own[k], reverse, shift) : DIGITS - 1;
  rank_in_warp(order, &counts[OWN_WARP]);
  SYNC_GROUP();

  uint in_tile = 0, total;
  if (ITEM < DIGITS) {
    for (uint warp = 0; warp < WARPS; ++warp) in_tile += counts[warp].of[ITEM];
  }
  if (ITEM < DIGITS) post_count(board, in_tile);
  const uint inclusive = scan_warp(in_tile, bound);
  const uint first = scan_warps(inclusive, 0, shared, &total, bound) + inclusive - in_tile;
  if (ITEM < DIGITS) {
    for (uint warp = 0, start = first; warp < WARPS; ++warp) {
      const uint here = counts[warp].of[ITEM];
      counts[warp].of[ITEM] = start;
      start += here;
    }
  }
  SYNC_GROUP();
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    ((local uint*)staged)[(order[k] >> 16) + counts[OWN_WARP].of[order[k] & 0xffff]] = order[k] << 16 | PLACE(k);
  }
  SYNC_GROUP();
  take_order((local uint*)staged, order);
  // The later this is asked, the less it waits for other tiles.
  if (ITEM < DIGITS) targets[ITEM] = first_place(board, in_tile) - first;

  MOVE(KEY, own, new_keys)
  if (!HAS_VALUES) return;
  VALUE own_values[ITEMS];
  UNROLLED(int k = 0; k < ITEMS; ++k) own_values[k] = PLACE(k) < length ? values[PLACE(k)] : 0;
  SYNC_GROUP();
  MOVE(VALUE, own_values, new_values)
}

KERNEL move_keys(global const void* keys, global void* new_keys, global const void* values, global void* new_values,
                 ulong count, KEY reverse, uint shift, global void* by_tile, global const void* starts) {
  local Counts counts[WARPS];
  local uint shared[WARPS];
  local ulong targets[DIGITS];
  local ulong staged[(sizeof(KEY) | sizeof(VALUE)) >= 8 ? TILE : TILE / 2];
  const Bound bound = BOUND;
  const Board board = join_board(by_tile, starts, count, shift, shared);
  const ulong tile = board.tile;
#define MOVE_TILE(length)                                                                                          \
  move_tile((global const KEY*)keys + tile * TILE, (global KEY*)new_keys, (global const VALUE*)values + tile * TILE, \
            (global VALUE*)new_values, length, reverse, shift, board, counts, shared, targets, staged, bound)
  const uint length = min(count - tile * TILE, (ulong)TILE);
  if (NVIDIA && length == TILE) {
    MOVE_TILE(TILE);
  } else {
    MOVE_TILE(length);
  }
}
