// X is an element in memory and V its value, for which the host has defined TIMES and IS_ZERO.

#define PRODUCT(a, b) TIMES(VALUE_OF(X, a), VALUE_OF(X, b))

// With a `beta` of 0, the old value is not read.
INLINE void store_scaled(global X* out, V sum, V alpha, V beta) {
  *out = STORED(X, IS_ZERO(beta) ? TIMES(alpha, sum) : TIMES(alpha, sum) + TIMES(beta, VALUE_OF(X, *out)));
}
