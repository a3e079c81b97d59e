// The integer functions that libclc lacks or gets wrong.
#include "library.h"

#define MAD_HI(N, T) \
  BUILTIN T##N mad_hi(T##N a, T##N b, T##N c) { return mul_hi(a, b) + c; }
#define INTEGER_FUNCTIONS(T) EACH_WIDTH(MAD_HI, T)
EACH_INTEGER(INTEGER_FUNCTIONS)
