// One pass of a radix sort, from the lowest digit up. A group counts the digits of CHUNK tiles, the host scans the
// chunks' counts, and then each tile moves its keys. No group waits for another.

#define TILE (GROUP * ITEMS)
#define DIGITS (1 << BITS)

INLINE uint digit_of(KEY key, KEY reverse, uint shift) { return (rank_of(key) ^ reverse) >> shift & (DIGITS - 1); }

// For each tile and digit, `in_chunk` gets the count of the chunk's earlier tiles. `chunks` has a row for each digit.
KERNEL count_digits(global const void* keys, ulong count, KEY reverse, uint shift, global void* in_chunk,
                    global void* chunks) {
  local uint counts[DIGITS];
  if (ITEM < DIGITS) counts[ITEM] = 0;
  const ulong first = get_group_id(0) * CHUNK;
  for (ulong tile = first; tile < first + CHUNK && tile * TILE < count; ++tile) {
    global const KEY* start = (global const KEY*)keys + tile * TILE + ITEM;
    const uint length = min(count - tile * TILE, (ulong)TILE);
    KEY own[ITEMS];
    UNROLLED(int k = 0; k < ITEMS; ++k) own[k] = k * GROUP + ITEM < length ? start[k * GROUP] : 0;
    if (ITEM < DIGITS) ((global uint*)in_chunk)[tile * DIGITS + ITEM] = counts[ITEM];
    SYNC_GROUP();
    UNROLLED(int k = 0; k < ITEMS; ++k) {
      if (k * GROUP + ITEM < length) atomic_inc(&counts[digit_of(own[k], reverse, shift)]);
    }
    SYNC_GROUP();
  }
  if (ITEM < DIGITS) ((global ulong*)chunks)[ITEM * get_num_groups(0) + get_group_id(0)] = counts[ITEM];
}

// The lanes that have the same digit.
INLINE uint peers_of(uint digit) {
  uint peers = WARP == 1 ? 1 : ~0U;
#if NVIDIA
  UNROLLED(uint bit = 0; bit < BITS; ++bit) {
    uint alike;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
        : "=r"(alike)
        : "r"(digit & 1U << bit));
    peers &= alike;
  }
#endif
  return peers;
}

// A warp has a stretch of the tile, which it takes in order, so that equal keys stay in theirs.
#define PLACE(k) (OWN_WARP * (WARP * ITEMS) + LANE + (k) * WARP)

INLINE void move_tile(global const KEY* keys, global KEY* new_keys, global const VALUE* values, global VALUE* new_values,
                      uint length, KEY reverse, uint shift, ulong first_place, local ushort (*counts)[DIGITS],
                      local uint* shared, local ulong* targets, local void* staged, Bound bound) {
  KEY own[ITEMS];
  uint ranks[ITEMS];
  UNROLLED(int k = 0; k < ITEMS; ++k) own[k] = PLACE(k) < length ? keys[PLACE(k)] : 0;
  local ushort* in_warp = counts[OWN_WARP];
  UNROLLED(uint digit = 0; digit < DIGITS; digit += WARP) in_warp[digit + LANE] = 0;
  SYNC_WARP();
  // What lies past the end has the last digit, and so stays past the end.
#define OWN_DIGIT(k) (PLACE(k) < length ? digit_of(own[k], reverse, shift) : DIGITS - 1)
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    const uint digit = OWN_DIGIT(k), peers = peers_of(digit);
    ranks[k] = in_warp[digit] + popcount(peers & ((1U << LANE) - 1));
    SYNC_WARP();
    if (peers >> LANE == 1) in_warp[digit] = ranks[k] + 1;
    SYNC_WARP();
  }
  SYNC_GROUP();

  uint in_tile = 0, total;
  if (ITEM < DIGITS) {
    for (uint warp = 0; warp < WARPS; ++warp) in_tile += counts[warp][ITEM];
  }
  const uint inclusive = scan_warp(in_tile, bound);
  uint start = scan_warps(inclusive, 0, shared, &total, bound) + inclusive - in_tile;
  if (ITEM < DIGITS) {
    targets[ITEM] = first_place - start;
    for (uint warp = 0; warp < WARPS; ++warp) {
      const uint here = counts[warp][ITEM];
      counts[warp][ITEM] = start;
      start += here;
    }
  }
  SYNC_GROUP();

  // The tile is sorted in local memory, so that each digit's writes are contiguous.
  UNROLLED(int k = 0; k < ITEMS; ++k) ((local KEY*)staged)[ranks[k] += in_warp[OWN_DIGIT(k)]] = own[k];
  SYNC_GROUP();
  uint digits[ITEMS];
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    const uint i = k * GROUP + ITEM;
    const KEY key = ((local KEY*)staged)[i];
    digits[k] = digit_of(key, reverse, shift);
    if (i < length) new_keys[targets[digits[k]] + i] = key;
  }
  if (!HAS_VALUES) return;
  SYNC_GROUP();
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    if (PLACE(k) < length) ((local VALUE*)staged)[ranks[k]] = values[PLACE(k)];
  }
  SYNC_GROUP();
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    const uint i = k * GROUP + ITEM;
    if (i < length) new_values[targets[digits[k]] + i] = ((local VALUE*)staged)[i];
  }
}

KERNEL move_keys(global const void* keys, global void* new_keys, global const void* values, global void* new_values,
                 ulong count, KEY reverse, uint shift, global const void* in_chunk, global const void* chunks) {
  local ushort counts[WARPS][DIGITS];
  local uint shared[WARPS];
  local ulong targets[DIGITS];
  local ulong staged[TILE * (sizeof(KEY) > sizeof(VALUE) ? sizeof(KEY) : sizeof(VALUE)) / 8];
  const Bound bound = BOUND;
  const ulong tile = get_group_id(0), chunk_count = (get_num_groups(0) + CHUNK - 1) / CHUNK;
  ulong first_place = 0;
  if (ITEM < DIGITS) {
    first_place = ((global const ulong*)chunks)[ITEM * chunk_count + tile / CHUNK] +
                  ((global const uint*)in_chunk)[tile * DIGITS + ITEM];
  }
#define MOVE_TILE(length)                                                                                          \
  move_tile((global const KEY*)keys + tile * TILE, (global KEY*)new_keys, (global const VALUE*)values + tile * TILE, \
            (global VALUE*)new_values, length, reverse, shift, first_place, counts, shared, targets, staged, bound)
  const uint length = min(count - tile * TILE, (ulong)TILE);
  if (NVIDIA && length == TILE) {
    MOVE_TILE(TILE);
  } else {
    MOVE_TILE(length);
  }
}
