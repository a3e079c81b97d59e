// `rank_of` gives an unsigned KEY that orders values as numbers: the two zeros are equal, and every NaN is last.

#define TOP_BIT ((KEY)1 << (8 * sizeof(KEY) - 1))

INLINE KEY rank_of(KEY bits) {
#if IS_REAL
  const KEY magnitude = bits & ~TOP_BIT;
  const KEY infinity = sizeof(KEY) == 2 ? 0x7c00 : sizeof(KEY) == 4 ? 0x7f800000 : (KEY)0x7ff0000000000000;
  if (magnitude > infinity) return ~(KEY)0;
  return bits == magnitude ? TOP_BIT + magnitude : TOP_BIT - magnitude;
#else
  return IS_SIGNED ? bits ^ TOP_BIT : bits;
#endif
}
