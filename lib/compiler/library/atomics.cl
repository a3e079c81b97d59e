// OpenCL 1.2's atomics, which order no other access.
#include "library.h"

#define UPDATE(name, operation, space, T) \
  BUILTIN T name(volatile space T* cell, T value) { return operation(cell, value, __ATOMIC_RELAXED); }

#define ATOMICS(prefix, space, T)                                                                      \
  UPDATE(prefix##_add, __atomic_fetch_add, space, T)                                                   \
  UPDATE(prefix##_sub, __atomic_fetch_sub, space, T)                                                   \
  UPDATE(prefix##_min, __atomic_fetch_min, space, T)                                                   \
  UPDATE(prefix##_max, __atomic_fetch_max, space, T)                                                   \
  UPDATE(prefix##_and, __atomic_fetch_and, space, T)                                                   \
  UPDATE(prefix##_or, __atomic_fetch_or, space, T)                                                     \
  UPDATE(prefix##_xor, __atomic_fetch_xor, space, T)                                                   \
  UPDATE(prefix##_xchg, __atomic_exchange_n, space, T)                                                 \
  BUILTIN T prefix##_inc(volatile space T* cell) { return prefix##_add(cell, (T)1); }                  \
  BUILTIN T prefix##_dec(volatile space T* cell) { return prefix##_sub(cell, (T)1); }                  \
  BUILTIN T prefix##_cmpxchg(volatile space T* cell, T expected, T value) {                            \
    __atomic_compare_exchange_n(cell, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);    \
    return expected;                                                                                   \
  }

#define IN_SPACE(space)                                                   \
  ATOMICS(atomic, space, int)                                             \
  ATOMICS(atomic, space, uint)                                            \
  ATOMICS(atom, space, int)                                               \
  ATOMICS(atom, space, uint)                                              \
  ATOMICS(atom, space, long)                                              \
  ATOMICS(atom, space, ulong)                                             \
  BUILTIN float atomic_xchg(volatile space float* cell, float value) {    \
    return as_float(atomic_xchg((volatile space int*)cell, as_int(value))); \
  }

IN_SPACE(global)
IN_SPACE(local)
