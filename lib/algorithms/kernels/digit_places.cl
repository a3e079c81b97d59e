// Where each tile of a radix sort puts its first key of each digit. A work-item stands for the digit of its own number.

#define TILE (GROUP * ITEMS)
#define DIGITS (1 << BITS)

INLINE uint digit_of(KEY key, KEY reverse, uint shift) { return (rank_of(key) ^ reverse) >> shift & (DIGITS - 1); }

// Adds the tile's keys to a row of `counts` for each of so many digits from `shift` up.
INLINE void count_tile(global const KEY* keys, ulong count, ulong tile, KEY reverse, uint shift, uint rows, local uint* counts) {
  const uint length = min(count - tile * TILE, (ulong)TILE);
  KEY own[ITEMS];
  UNROLLED(int k = 0; k < ITEMS; ++k) own[k] = k * GROUP + ITEM < length ? keys[tile * TILE + ITEM + k * GROUP] : 0;
  UNROLLED(int k = 0; k < ITEMS; ++k) {
    UNROLLED(uint row = 0; row < rows; ++row) {
      if (k * GROUP + ITEM < length) atomic_inc(&counts[row * DIGITS + digit_of(own[k], reverse, shift + row * BITS)]);
    }
  }
}

#if LOOKS_BACK
// The digits of all passes are counted once, and the host scans the totals into `starts`. A tile then posts its own count
// of a digit, adds up those of earlier tiles back to one that has posted where its keys end, and posts that for itself.
//
// `by_tile` begins as zeros. Among its first TICKETS words, one for each pass counts out the tiles, so that a group waits
// only for groups that have started. Then comes a word for each tile and digit: a number above a state, which grows
// from pass to pass.
#define STATE_BITS 5
#define AHEAD 4

KERNEL count_digits(global const void* keys, ulong count, KEY reverse, global void* totals) {
  local uint counts[PASSES * DIGITS];
  for (uint i = ITEM; i < PASSES * DIGITS; i += GROUP) counts[i] = 0;
  SYNC_GROUP();
  const ulong first = get_group_id(0) * CHUNK;
  for (ulong tile = first; tile < first + CHUNK && tile * TILE < count; ++tile) count_tile(keys, count, tile, reverse, 0, PASSES, counts);
  SYNC_GROUP();
  for (uint i = ITEM; i < PASSES * DIGITS; i += GROUP) atom_add((global ulong*)totals + i, counts[i]);
}

typedef struct {
  ulong tile, count;
  volatile global ulong* words;
  global const ulong* starts;
  uint pass;
} Board;

INLINE Board join_board(global void* by_tile, global const void* starts, ulong count, uint shift, local uint* ticket) {
  const uint pass = shift / BITS;
  if (ITEM == 0) *ticket = atomic_inc((global uint*)by_tile + 2 * pass);
  SYNC_GROUP();
  return (Board){*ticket, count, (global ulong*)by_tile + TICKETS + ITEM, (global const ulong*)starts + pass * DIGITS, pass};
}

INLINE uint counted_state(Board board) { return 2 * board.pass + 2; }

INLINE void post_count(Board board, uint count) { board.words[board.tile * DIGITS] = (ulong)count << STATE_BITS | counted_state(board); }

INLINE ulong first_place(Board board, uint count) {
  const uint ended = counted_state(board) + 1;
  ulong place = 0;
  long seen = board.tile - 1;
  bool is_whole = false;
  while (!is_whole && seen >= 0) {
    // Asking for several at once hides the time that each takes.
    ulong words[AHEAD];
    UNROLLED(int k = 0; k < AHEAD; ++k) words[k] = k <= seen ? board.words[(seen - k) * DIGITS] : 0;
    UNROLLED(int k = 0; k < AHEAD; ++k) {
      const uint state = words[k] % (1 << STATE_BITS);
      if (is_whole || state < counted_state(board)) break;
      place += words[k] >> STATE_BITS;
      is_whole = state == ended;
      --seen;
    }
  }
  if (!is_whole) place += board.starts[ITEM] - board.pass * board.count;
  board.words[board.tile * DIGITS] = (place + count) << STATE_BITS | ended;
  return place;
}
#else
// No group waits for another. Before each pass, a group counts the digits of CHUNK tiles. For each tile and digit,
// `by_tile` gets the count of the chunk's earlier tiles. `chunks` has a row for each digit, which the host scans into `starts`.
KERNEL count_digits(global const void* keys, ulong count, KEY reverse, uint shift, global void* by_tile, global void* chunks) {
  local uint counts[DIGITS];
  if (ITEM < DIGITS) counts[ITEM] = 0;
  const ulong first = get_group_id(0) * CHUNK;
  for (ulong tile = first; tile < first + CHUNK && tile * TILE < count; ++tile) {
    if (ITEM < DIGITS) ((global uint*)by_tile)[tile * DIGITS + ITEM] = counts[ITEM];
    SYNC_GROUP();
    count_tile(keys, count, tile, reverse, shift, 1, counts);
    SYNC_GROUP();
  }
  if (ITEM < DIGITS) ((global ulong*)chunks)[ITEM * get_num_groups(0) + get_group_id(0)] = counts[ITEM];
}

typedef struct {
  ulong tile, first_place;
} Board;

INLINE Board join_board(global void* by_tile, global const void* starts, ulong count, uint shift, local uint* ticket) {
  const ulong tile = get_group_id(0), chunks = (get_num_groups(0) + CHUNK - 1) / CHUNK;
  if (ITEM >= DIGITS) return (Board){tile};
  return (Board){tile, ((global const ulong*)starts)[ITEM * chunks + tile / CHUNK] + ((global const uint*)by_tile)[tile * DIGITS + ITEM]};
}

#define post_count(board, count) (void)0
#define first_place(board, count) (board).first_place
#endif
