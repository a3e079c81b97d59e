// CUDA's warp functions.
#pragma once

static __SIMGPU_DEVICE void __syncwarp(unsigned mask = 0xffffffffU) {
  asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
}

static __SIMGPU_DEVICE unsigned __activemask() {
  unsigned mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

static __SIMGPU_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
  unsigned ballot;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(ballot)
               : "r"(vote), "r"(mask));
  return ballot;
}

#define __SIMGPU_VOTE(name)                                                                                         \
  static __SIMGPU_DEVICE int __##name##_sync(unsigned mask, int vote) {                                             \
    int result;                                                                                                     \
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync." #name ".pred p, p, %2; selp.s32 %0, 1, 0, p; }" \
                 : "=r"(result)                                                                                     \
                 : "r"(vote), "r"(mask));                                                                           \
    return result;                                                                                                  \
  }
__SIMGPU_VOTE(all)
__SIMGPU_VOTE(any)
__SIMGPU_VOTE(uni)
#undef __SIMGPU_VOTE

#define __SIMGPU_EACH_WARP_TYPE(F, ...) \
  F(int, __VA_ARGS__)                   \
  F(unsigned, __VA_ARGS__)              \
  F(float, __VA_ARGS__)                 \
  F(long, __VA_ARGS__)                  \
  F(unsigned long, __VA_ARGS__)         \
  F(long long, __VA_ARGS__)             \
  F(unsigned long long, __VA_ARGS__)    \
  F(double, __VA_ARGS__)

// A value moves 32 bits at a time. `last` is the last lane of a segment that may be read, or 0 for reading upward.
#define __SIMGPU_SHUFFLE(T, name, mode, Lane, last)                                  \
  static __SIMGPU_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) { \
    struct Words {                                                                   \
      unsigned low, high;                                                            \
    } words = {};                                                                    \
    __builtin_memcpy(&words, &value, sizeof(T));                                     \
    const int segments = (32 - width) << 8 | last;                                   \
    asm volatile("shfl.sync." mode ".b32 %0, %0, %1, %2, %3;"                        \
                 : "+r"(words.low)                                                   \
                 : "r"(lane), "r"(segments), "r"(mask));                             \
    if (sizeof(T) == 8) {                                                            \
      asm volatile("shfl.sync." mode ".b32 %0, %0, %1, %2, %3;"                      \
                   : "+r"(words.high)                                                \
                   : "r"(lane), "r"(segments), "r"(mask));                           \
    }                                                                                \
    __builtin_memcpy(&value, &words, sizeof(T));                                     \
    return value;                                                                    \
  }
__SIMGPU_EACH_WARP_TYPE(__SIMGPU_SHUFFLE, __shfl_sync, "idx", int, 31)
__SIMGPU_EACH_WARP_TYPE(__SIMGPU_SHUFFLE, __shfl_up_sync, "up", unsigned, 0)
__SIMGPU_EACH_WARP_TYPE(__SIMGPU_SHUFFLE, __shfl_down_sync, "down", unsigned, 31)
__SIMGPU_EACH_WARP_TYPE(__SIMGPU_SHUFFLE, __shfl_xor_sync, "bfly", int, 31)
#undef __SIMGPU_SHUFFLE

#define __SIMGPU_MATCH(T, ...)                                                               \
  static __SIMGPU_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                 \
    unsigned long long bits = 0;                                                             \
    __builtin_memcpy(&bits, &value, sizeof(T));                                              \
    unsigned peers;                                                                          \
    asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(peers) : "l"(bits), "r"(mask));     \
    return peers;                                                                            \
  }                                                                                          \
  static __SIMGPU_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_equal) { \
    unsigned long long bits = 0;                                                             \
    __builtin_memcpy(&bits, &value, sizeof(T));                                              \
    unsigned peers;                                                                          \
    asm volatile("match.all.sync.b64 %0, %1, %2;" : "=r"(peers) : "l"(bits), "r"(mask));     \
    *all_equal = peers != 0;                                                                 \
    return peers;                                                                            \
  }
__SIMGPU_EACH_WARP_TYPE(__SIMGPU_MATCH, )
#undef __SIMGPU_MATCH
#undef __SIMGPU_EACH_WARP_TYPE

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __SIMGPU_REDUCE(name, T, type)                                                   \
  static __SIMGPU_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {              \
    asm volatile("redux.sync." #name "." type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
    return value;                                                                        \
  }
__SIMGPU_REDUCE(add, int, "s32")
__SIMGPU_REDUCE(min, int, "s32")
__SIMGPU_REDUCE(max, int, "s32")
__SIMGPU_REDUCE(add, unsigned, "u32")
__SIMGPU_REDUCE(min, unsigned, "u32")
__SIMGPU_REDUCE(max, unsigned, "u32")
__SIMGPU_REDUCE(and, unsigned, "b32")
__SIMGPU_REDUCE(or, unsigned, "b32")
__SIMGPU_REDUCE(xor, unsigned, "b32")
#undef __SIMGPU_REDUCE
#endif
