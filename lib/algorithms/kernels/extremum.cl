// For reduce.cl: a SUM is a rank and an index, and the least pair wins. A NaN has the least rank of all.

INLINE ulong2 map(KEY bits, KEY unused, ulong index, Bound bound) {
  const KEY rank = rank_of(bits);
  return (ulong2)(IS_REAL && rank == (KEY)~(KEY)0 ? 0 : FINDS_GREATEST ? (KEY)~rank : rank, index);
}

INLINE ulong2 combine(ulong2 a, ulong2 b, Bound bound) { return a.x < b.x || (a.x == b.x && a.y < b.y) ? a : b; }
