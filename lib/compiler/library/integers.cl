// The integer functions that libclc lacks or gets wrong.
#include "library.h"

#define MAD_HI(N, T) \
  BUILTIN T##N mad_hi(T##N a, T##N b, T##N c) { return mul_hi(a, b) + c; }
#define INTEGER_FUNCTIONS(T) EACH_WIDTH(MAD_HI, T)
EACH_INTEGER(INTEGER_FUNCTIONS)

#define SUB_SAT(N, T) \
  BUILTIN T##N sub_sat(T##N a, T##N b) { return __builtin_elementwise_sub_sat(a, b); }
EACH_WIDTH(SUB_SAT, int)
EACH_WIDTH(SUB_SAT, long)

BUILTIN long mad_sat(long a, long b, long c) {
  const __int128 exact = (__int128)a * b + c;
  return exact < LONG_MIN ? LONG_MIN : exact > LONG_MAX ? LONG_MAX : exact;
}
#define MAD_SAT(N, T) BUILTIN T##N mad_sat(T##N a, T##N b, T##N c) LANEWISE(T, N, mad_sat(a[i], b[i], c[i]))
EACH_VECTOR_WIDTH(MAD_SAT, long)

#define VECTOR_CTZ(N, T) BUILTIN T##N ctz(T##N x) LANEWISE(T, N, ctz(x[i]))
#define CTZ(T)                                                                      \
  BUILTIN T ctz(T x) { return x == 0 ? 8 * sizeof x : __builtin_ctzl((ulong)x); } \
  EACH_VECTOR_WIDTH(VECTOR_CTZ, T)
EACH_INTEGER(CTZ)
