// The half and bfloat16 formats, in integer arithmetic so that every target and rounding mode gives the same bits.
#include "library.h"
#include "narrowing.h"

#define WIDEN(bits) __simgpu_widen(bits, half_exponent_bits)
#define NARROW(value, rounding) __simgpu_narrow(value, half_exponent_bits, rounding)

// `vloada` and `vstorea` need the alignment of a whole vector, and three lanes take the room of four.
#define VECTOR_LOADS(N, space)                                                                                \
  BUILTIN float##N vload_half##N(size_t index, const space half* data) {                                      \
    const ushort##N bits = vload##N(index, (const space ushort*)data);                                        \
    LANEWISE(float, N, WIDEN(bits[i]))                                                                        \
  }                                                                                                           \
  BUILTIN float##N vloada_half##N(size_t index, const space half* data) {                                     \
    ushort##N bits;                                                                                           \
    READ_LANES(N, bits, ushort, space, (const space ushort*)data + index * vec_step(bits));                   \
    LANEWISE(float, N, WIDEN(bits[i]))                                                                        \
  }

#define LOADS(space)                                                                                              \
  BUILTIN float vload_half(size_t index, const space half* data) { return WIDEN(((const space ushort*)data)[index]); } \
  EACH_VECTOR_WIDTH(VECTOR_LOADS, space)

LOADS(global)
LOADS(local)
LOADS(private)
LOADS(constant)

#define NARROW_VECTOR(N, T) \
  static BUILTIN ushort##N narrow(T##N value, int rounding) LANEWISE(ushort, N, NARROW(value[i], rounding))
EACH_VECTOR_WIDTH(NARROW_VECTOR, float)
EACH_VECTOR_WIDTH(NARROW_VECTOR, double)

#define VECTOR_STORES(N, T, space, suffix, rounding)                                  \
  BUILTIN void vstore_half##N##suffix(T##N value, size_t index, space half* data) {   \
    vstore##N(narrow(value, rounding), index, (space ushort*)data);                   \
  }                                                                                   \
  BUILTIN void vstorea_half##N##suffix(T##N value, size_t index, space half* data) {  \
    const ushort##N bits = narrow(value, rounding);                                   \
    WRITE_LANES(N, bits, ushort, space, (space ushort*)data + index * vec_step(bits)); \
  }

#define STORES_ROUNDED(T, space, suffix, rounding)                            \
  BUILTIN void vstore_half##suffix(T value, size_t index, space half* data) { \
    ((space ushort*)data)[index] = NARROW(value, rounding);                   \
  }                                                                           \
  EACH_VECTOR_WIDTH(VECTOR_STORES, T, space, suffix, rounding)

#define STORES_IN(T, space)                   \
  STORES_ROUNDED(T, space, , to_nearest)      \
  STORES_ROUNDED(T, space, _rte, to_nearest)  \
  STORES_ROUNDED(T, space, _rtz, to_zero)     \
  STORES_ROUNDED(T, space, _rtn, to_negative) \
  STORES_ROUNDED(T, space, _rtp, to_positive)

#define STORES(T) STORES_IN(T, global) STORES_IN(T, local) STORES_IN(T, private)
EACH_REAL(STORES)
