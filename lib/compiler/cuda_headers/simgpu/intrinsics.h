// The intrinsics that Clang's CUDA headers leave to the toolkit.
#pragma once

namespace __simgpu {
template <class T>
struct Same {
  using type = T;
};

__SIMGPU_BOTH constexpr bool assume(bool holds) { return __builtin_assume(holds), holds; }
}  // namespace __simgpu

// Clang drops an assumption that calls a function, as `threadIdx.x` does.
#ifdef __CUDA_ARCH__
#define __builtin_assume(...) ((void)::__simgpu::assume(bool(__VA_ARGS__)))
#endif
#define __assume(...) __builtin_assume(__VA_ARGS__)

// Cache hints change no result. Those that pass the first-level cache see other blocks' stores, as a volatile does.
#define __SIMGPU_LOAD(name)                  \
  template <class T>                         \
  __SIMGPU_DEVICE T name(const T* address) { \
    return *address;                         \
  }
#define __SIMGPU_STORE(name)                                                      \
  template <class T>                                                              \
  __SIMGPU_DEVICE void name(T* address, typename __simgpu::Same<T>::type value) { \
    *address = value;                                                             \
  }
// clang-format off
__SIMGPU_LOAD(__ldca) __SIMGPU_LOAD(__ldcs) __SIMGPU_LOAD(__ldlu)
__SIMGPU_STORE(__stwb) __SIMGPU_STORE(__stcg) __SIMGPU_STORE(__stcs) __SIMGPU_STORE(__stwt)
#undef __SIMGPU_STORE
#undef __SIMGPU_LOAD

template <class T>
__attribute__((annotate("simgpu-read-only"))) __SIMGPU_DEVICE T __ldg(const T* address) {
  return *address;
}
// clang-format on

template <class T>
__SIMGPU_DEVICE T __ldcv(const T* address) {
  typedef unsigned char Bytes __attribute__((ext_vector_type(sizeof(T)), aligned(alignof(T))));
  return __builtin_bit_cast(T, Bytes(*reinterpret_cast<const volatile Bytes*>(address)));
}

template <class T>
__SIMGPU_DEVICE T __ldcg(const T* address) {
  return __ldcv(address);
}

#define __SIMGPU_TERNARY(name, instruction, Result, T)              \
  static __SIMGPU_DEVICE Result name(T a, T b, Result c) {          \
    asm(instruction " %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b)); \
    return c;                                                       \
  }
__SIMGPU_TERNARY(__funnelshift_l, "shf.l.wrap.b32", unsigned, unsigned)
__SIMGPU_TERNARY(__funnelshift_lc, "shf.l.clamp.b32", unsigned, unsigned)
__SIMGPU_TERNARY(__funnelshift_r, "shf.r.wrap.b32", unsigned, unsigned)
__SIMGPU_TERNARY(__funnelshift_rc, "shf.r.clamp.b32", unsigned, unsigned)
__SIMGPU_TERNARY(__fns, "fns.b32", unsigned, unsigned)

#define __SIMGPU_DOT(name, instruction, T, A, B) \
  __SIMGPU_TERNARY(name, instruction, T, T)      \
  static __SIMGPU_DEVICE T name(A a, B b, T c) { return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c); }
__SIMGPU_DOT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__SIMGPU_DOT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__SIMGPU_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__SIMGPU_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__SIMGPU_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__SIMGPU_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __SIMGPU_DOT
#undef __SIMGPU_TERNARY

// The DPX functions, which the host has too. Their sums wrap around, and `relu` makes 0 of a negative result.
#define __SIMGPU_DPX_WORD(most, keeps, type, T)                                                             \
  static __SIMGPU_BOTH T __vib##most##_##type(T a, T b, bool* is_a) { return (*is_a = a keeps b) ? a : b; } \
  static __SIMGPU_BOTH T __vi##most##3_##type(T a, T b, T c) {                                              \
    const T first = a keeps b ? a : b;                                                                      \
    return first keeps c ? first : c;                                                                       \
  }                                                                                                         \
  static __SIMGPU_BOTH T __viadd##most##_##type(T a, T b, T c) { return __vi##most##3_##type(T(0U + a + b), c, c); }
#define __SIMGPU_DPX_PAIR(most, type, T)                                                                        \
  static __SIMGPU_BOTH unsigned __vib##most##_##type(unsigned a, unsigned b, bool* high_is_a, bool* low_is_a) { \
    const unsigned high = __vib##most##_s32((T)(a >> 16), (T)(b >> 16), high_is_a);                             \
    return high << 16 | (__vib##most##_s32((T)a, (T)b, low_is_a) & 0xffff);                                     \
  }                                                                                                             \
  static __SIMGPU_BOTH unsigned __vi##most##3_##type(unsigned a, unsigned b, unsigned c) {                      \
    const unsigned high = __vi##most##3_s32((T)(a >> 16), (T)(b >> 16), (T)(c >> 16));                          \
    return high << 16 | (__vi##most##3_s32((T)a, (T)b, (T)c) & 0xffff);                                         \
  }                                                                                                             \
  static __SIMGPU_BOTH unsigned __viadd##most##_##type(unsigned a, unsigned b, unsigned c) {                    \
    return __vi##most##3_##type(((a >> 16) + (b >> 16)) << 16 | ((a + b) & 0xffff), c, c);                      \
  }
#define __SIMGPU_DPX_RELU(most, type, T)                                \
  static __SIMGPU_BOTH T __vi##most##3_##type##_relu(T a, T b, T c) {   \
    return __vimax3_##type(__vi##most##3_##type(a, b, c), 0, 0);        \
  }                                                                     \
  static __SIMGPU_BOTH T __viadd##most##_##type##_relu(T a, T b, T c) { \
    return __vimax3_##type(__viadd##most##_##type(a, b, c), 0, 0);      \
  }                                                                     \
  static __SIMGPU_BOTH T __vi##most##_##type##_relu(T a, T b) { return __vi##most##3_##type##_relu(a, b, b); }
#define __SIMGPU_DPX(most, keeps)                \
  __SIMGPU_DPX_WORD(most, keeps, s32, int)       \
  __SIMGPU_DPX_WORD(most, keeps, u32, unsigned)  \
  __SIMGPU_DPX_PAIR(most, s16x2, short)          \
  __SIMGPU_DPX_PAIR(most, u16x2, unsigned short) \
  __SIMGPU_DPX_RELU(most, s32, int)              \
  __SIMGPU_DPX_RELU(most, s16x2, unsigned)
__SIMGPU_DPX(max, >=)
__SIMGPU_DPX(min, <=)
#undef __SIMGPU_DPX
#undef __SIMGPU_DPX_RELU
#undef __SIMGPU_DPX_PAIR
#undef __SIMGPU_DPX_WORD

static __SIMGPU_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}

static __SIMGPU_DEVICE float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

#define __SIMGPU_SPACE(Name, name, ptx)                                                                   \
  static __SIMGPU_DEVICE unsigned __is##Name(const void* pointer) {                                       \
    unsigned result;                                                                                      \
    asm("{ .reg .pred p; isspacep." ptx " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(result) : "l"(pointer)); \
    return result;                                                                                        \
  }                                                                                                       \
  static __SIMGPU_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {                           \
    size_t address;                                                                                       \
    asm("cvta.to." ptx ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                                    \
    return address;                                                                                       \
  }                                                                                                       \
  static __SIMGPU_DEVICE void* __cvta_##name##_to_generic(size_t address) {                               \
    void* pointer;                                                                                        \
    asm("cvta." ptx ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                                       \
    return pointer;                                                                                       \
  }
__SIMGPU_SPACE(Global, global, "global")
__SIMGPU_SPACE(Shared, shared, "shared")
__SIMGPU_SPACE(Constant, constant, "const")
__SIMGPU_SPACE(Local, local, "local")
#undef __SIMGPU_SPACE

static __SIMGPU_DEVICE unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
