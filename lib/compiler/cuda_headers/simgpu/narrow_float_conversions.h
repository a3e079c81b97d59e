// The conversions and data movement of narrow_float.h.

__SIMGPU_BOTH float __SIMGPU_NAME(__, 2float)(__SIMGPU_ONE a) { return a.__value(); }
__SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__float2, )(float a) { return a; }
__SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__double2, )(double a) { return a; }
__SIMGPU_BOTH short __SIMGPU_NAME(__, _as_short)(__SIMGPU_ONE a) { return a.__x; }
__SIMGPU_BOTH unsigned short __SIMGPU_NAME(__, _as_ushort)(__SIMGPU_ONE a) { return a.__x; }
__SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__ushort_as_, )(unsigned short bits) { return __SIMGPU_RAW{bits}; }
__SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__short_as_, )(short bits) { return __SIMGPU_RAW{(unsigned short)bits}; }
__SIMGPU_BOTH signed char __SIMGPU_NAME(__, 2char_rz)(__SIMGPU_ONE a) { return a; }
__SIMGPU_BOTH unsigned char __SIMGPU_NAME(__, 2uchar_rz)(__SIMGPU_ONE a) { return a; }

#define __SIMGPU_INTEGER(name, T, suffix, rounding, round)             \
  __SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__##name##2, suffix)(T a) { \
    return __SIMGPU_ONE::__rounded_integer(a, rounding);               \
  }                                                                    \
  __SIMGPU_BOTH T __SIMGPU_NAME(__, 2##name##suffix)(__SIMGPU_ONE a) { \
    return __SIMGPU_ONE::__saturated<T>(round(a.__value()));           \
  }
#define __SIMGPU_ROUNDED(suffix, rounding, round)                                                                      \
  __SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__float2, suffix)(float a) { return __SIMGPU_ONE::__rounded(a, rounding); } \
  __SIMGPU_INTEGER(short, short, suffix, rounding, round)                                                              \
  __SIMGPU_INTEGER(ushort, unsigned short, suffix, rounding, round)                                                    \
  __SIMGPU_INTEGER(int, int, suffix, rounding, round)                                                                  \
  __SIMGPU_INTEGER(uint, unsigned, suffix, rounding, round)                                                            \
  __SIMGPU_INTEGER(ll, long long, suffix, rounding, round)                                                             \
  __SIMGPU_INTEGER(ull, unsigned long long, suffix, rounding, round)
__SIMGPU_ROUNDED(_rn, 0, rintf)
__SIMGPU_ROUNDED(_rz, 1, truncf)
__SIMGPU_ROUNDED(_rd, 2, floorf)
__SIMGPU_ROUNDED(_ru, 3, ceilf)
#undef __SIMGPU_ROUNDED
#undef __SIMGPU_INTEGER

__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(make_, 2)(__SIMGPU_ONE x, __SIMGPU_ONE y) { return {x, y}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_PLURAL(__, 2)(__SIMGPU_ONE x, __SIMGPU_ONE y) { return {x, y}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_BROADCAST(__SIMGPU_ONE a) { return {a, a}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__float2, 2_rn)(float a) { return {a, a}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__SIMGPU_BOTH float2 __SIMGPU_NAME(__, 22float2)(__SIMGPU_TWO a) { return {a.x.__value(), a.y.__value()}; }
__SIMGPU_BOTH float __low2float(__SIMGPU_TWO a) { return a.x.__value(); }
__SIMGPU_BOTH float __high2float(__SIMGPU_TWO a) { return a.y.__value(); }
__SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__low2, )(__SIMGPU_TWO a) { return a.x; }
__SIMGPU_BOTH __SIMGPU_ONE __SIMGPU_NAME(__high2, )(__SIMGPU_TWO a) { return a.y; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__low2, 2)(__SIMGPU_TWO a) { return {a.x, a.x}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__high2, 2)(__SIMGPU_TWO a) { return {a.y, a.y}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__lows2, 2)(__SIMGPU_TWO a, __SIMGPU_TWO b) { return {a.x, b.x}; }
__SIMGPU_BOTH __SIMGPU_TWO __SIMGPU_NAME(__highs2, 2)(__SIMGPU_TWO a, __SIMGPU_TWO b) { return {a.y, b.y}; }
__SIMGPU_BOTH __SIMGPU_TWO __lowhigh2highlow(__SIMGPU_TWO a) { return {a.y, a.x}; }

#ifdef __CUDACC__
#define __SIMGPU_SHUFFLE(name, Lane)                                                                   \
  static __SIMGPU_DEVICE __SIMGPU_ONE name(unsigned mask, __SIMGPU_ONE a, Lane lane, int width = 32) { \
    return __SIMGPU_RAW{(unsigned short)name(mask, unsigned(a.__x), lane, width)};                     \
  }                                                                                                    \
  static __SIMGPU_DEVICE __SIMGPU_TWO name(unsigned mask, __SIMGPU_TWO a, Lane lane, int width = 32) { \
    return __builtin_bit_cast(__SIMGPU_TWO, name(mask, __builtin_bit_cast(unsigned, a), lane, width)); \
  }
__SIMGPU_SHUFFLE(__shfl_sync, int)
__SIMGPU_SHUFFLE(__shfl_up_sync, unsigned)
__SIMGPU_SHUFFLE(__shfl_down_sync, unsigned)
__SIMGPU_SHUFFLE(__shfl_xor_sync, int)
#undef __SIMGPU_SHUFFLE
#endif
