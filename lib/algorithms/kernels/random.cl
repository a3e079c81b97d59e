// Each number comes from one block of Philox4x32-10, whose key is the seed and whose counter is the element's index and
// the lane. Only `fma`, products and scalings make reals of the bits, since those are exact on every device.

INLINE uint4 philox(uint4 counter, uint2 key) {
  UNROLLED(int round = 0; round < 10; ++round) {
    const ulong first = (ulong)0xd2511f53U * counter.x, second = (ulong)0xcd9e8d57U * counter.z;
    counter = (uint4)((uint)(second >> 32) ^ counter.y ^ key.x, (uint)second, (uint)(first >> 32) ^ counter.w ^ key.y, (uint)first);
    key += (uint2)(0x9e3779b9U, 0xbb67ae85U);
  }
  return counter;
}

#if DIGITS != 0
#define IS_WIDE (DIGITS > 24)
#if IS_WIDE
#define LITERAL(number) number
#else
#define LITERAL(number) number##f
#endif

// From 0 up to and without 1.
INLINE REAL uniform(ulong bits, int digits) { return ldexp((REAL)(bits >> (64 - digits)), -digits); }

// With m = (1 + s) / (1 - s) near 1, log(m) = 2 (s + s^3 / 3 + ...). Newton's method gives the reciprocal.
INLINE REAL logarithm(REAL value) {
  int exponent;
  REAL m = frexp(value, &exponent);
  if (m < LITERAL(0.7071067811865476)) m = ldexp(m, 1), --exponent;
  REAL reciprocal = LITERAL(0.485);
  UNROLLED(int step = 0; step < 4 + IS_WIDE; ++step) reciprocal = fma(reciprocal, fma(-m, reciprocal, fma((REAL)-1, reciprocal, (REAL)1)), reciprocal);
  const REAL s = fma(m, reciprocal, -reciprocal);
  const REAL terms[] = {LITERAL(2.), LITERAL(0.6666666666666666), LITERAL(0.4), LITERAL(0.2857142857142857),
                        LITERAL(0.2222222222222222), LITERAL(0.18181818181818182), LITERAL(0.15384615384615385),
                        LITERAL(0.13333333333333333), LITERAL(0.11764705882352941), LITERAL(0.10526315789473684)};
  REAL sum = 0;
  UNROLLED(int k = IS_WIDE ? 9 : 4; k >= 0; --k) sum = fma(sum, s * s, terms[k]);
  return fma((REAL)exponent, LITERAL(0.6931471805599453), s * sum);
}

// Newton's method for 1 / sqrt(m), with m from 1/2 up to 2.
INLINE REAL square_root(REAL value) {
  int exponent;
  REAL m = frexp(value, &exponent);
  if ((exponent & 1) != 0) m = ldexp(m, 1);
  REAL inverse = LITERAL(0.9);
  UNROLLED(int step = 0; step < 5 + IS_WIDE; ++step) inverse = fma(inverse, fma(m * inverse, LITERAL(-0.5) * inverse, LITERAL(0.5)), inverse);
  return ldexp(m * inverse, exponent >> 1);
}

// Taylor's series, from -pi / 2 to pi / 2.
INLINE REAL sine(REAL angle) {
  const REAL terms[] = {LITERAL(1.), LITERAL(-0.16666666666666666), LITERAL(8.333333333333333e-3), LITERAL(-1.984126984126984e-4),
                        LITERAL(2.7557319223985893e-6), LITERAL(-2.505210838544172e-8), LITERAL(1.6059043836821613e-10),
                        LITERAL(-7.647163731819816e-13), LITERAL(2.8114572543455206e-15), LITERAL(-8.22063524662433e-18),
                        LITERAL(1.9572941063391263e-20)};
  REAL sum = 0;
  UNROLLED(int k = IS_WIDE ? 10 : 6; k >= 0; --k) sum = fma(sum, angle * angle, terms[k]);
  return angle * sum;
}

// Box and Muller's. The radius takes 64 bits, so that the tails reach nine deviations.
INLINE REAL normal(ulong first, ulong second) {
  const REAL radius = square_root(-2 * logarithm(ldexp((REAL)(first | 1), -64)));
  return radius * sine(fma(uniform(second, IS_WIDE ? 53 : 24), LITERAL(3.141592653589793), LITERAL(-1.5707963267948966)));
}
#endif

KERNEL fill_random(global X* out, ulong count, uint lanes, uint stride, ulong seed, ulong first, uint is_normal) {
  const ulong i = get_global_id(0), index = first + i;
  for (uint lane = 0; i < count && lane < lanes; ++lane) {
    const uint4 bits = philox((uint4)((uint)index, (uint)(index >> 32), lane, 0), (uint2)((uint)seed, (uint)(seed >> 32)));
    const ulong number = upsample(bits.x, bits.y);
#if DIGITS != 0
    out[i * stride + lane] = STORED(X, is_normal ? normal(number, upsample(bits.z, bits.w)) : uniform(number, DIGITS));
#else
    out[i * stride + lane] = STORED(X, number >> (64 - BITS));
#endif
  }
}
