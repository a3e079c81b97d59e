// Barriers and warp operations.
#include "table.h"

static uint count_in_group(bool vote) { return __simgpu_sync(sync_barrier_count, 0, vote, 0); }

void __ptx_barrier0(void) { __simgpu_barrier(ALL_MEMORY); }
int __ptx_barrier0_popc(int vote) { return count_in_group(vote != 0); }
int __ptx_barrier0_or(int vote) { return count_in_group(vote != 0) != 0; }
int __ptx_barrier0_and(int vote) { return count_in_group(vote == 0) == 0; }

static uint count_at(uint number, uint threads, bool vote) { return __simgpu_sync(sync_named_barrier, threads, vote, number); }

// With no count, a barrier waits for all the block's warps. Number 0 is the group's own barrier, which is faster.
static uint count_all_at(uint number, bool vote) {
  if (number == 0) return count_in_group(vote);
  const uint threads = __simgpu_group_size(0) * __simgpu_group_size(1) * __simgpu_group_size(2);
  __attribute__((nomerge)) return __simgpu_sync(sync_named_barrier, (threads + 31) / 32 * 32, vote, number);
}

static void meet_at(uint number) {
  if (number == 0) {
    __simgpu_barrier(ALL_MEMORY | meets_anywhere);
  } else {
    count_all_at(number, false);
  }
}

#define BARRIERS(name)                                                                                              \
  void __ptx_##name##_sync(uint number) { meet_at(number); }                                                        \
  uint __ptx_##name##_red_popc_u32(uint number, uint vote) { return count_all_at(number, vote & 1); }               \
  uint __ptx_##name##_red_or_pred(uint number, uint vote) { return count_all_at(number, vote & 1) != 0; }           \
  uint __ptx_##name##_red_and_pred(uint number, uint vote) { return count_all_at(number, ~vote & 1) == 0; }         \
  void __ptx_##name##_sync_of_2(uint number, uint n) { count_at(number, n, false); }                                \
  void __ptx_##name##_arrive(uint number, uint n) { __simgpu_sync(sync_named_arrival, n, 0, number); }              \
  uint __ptx_##name##_red_popc_u32_of_3(uint number, uint n, uint p) { return count_at(number, n, p & 1); }         \
  uint __ptx_##name##_red_or_pred_of_3(uint number, uint n, uint p) { return count_at(number, n, p & 1) != 0; }     \
  uint __ptx_##name##_red_and_pred_of_3(uint number, uint n, uint p) { return count_at(number, n, ~p & 1) == 0; }
BARRIERS(bar)
BARRIERS(bar_cta)
BARRIERS(barrier)
BARRIERS(barrier_cta)

void __ptx_bar_warp_sync(uint mask) { __simgpu_sync(sync_warp, mask, 0, 0); }
uint __ptx_activemask_b32(void) { return __simgpu_sync(sync_active_mask, 0, 0, 0); }

uint __ptx_vote_sync_ballot_b32(uint vote, uint mask) { return __simgpu_sync(sync_ballot, mask, vote & 1, 0); }
uint __ptx_vote_sync_any_pred(uint vote, uint mask) { return __ptx_vote_sync_ballot_b32(vote, mask) != 0; }
uint __ptx_vote_sync_all_pred(uint vote, uint mask) { return __ptx_vote_sync_ballot_b32(~vote, mask) == 0; }

ulong __ptx_elect_sync(uint mask) {
  const uint leader = __builtin_ctz(__ptx_vote_sync_ballot_b32(1, mask));
  return (ulong)(__simgpu_item_index() % 32 == leader) << 32 | leader;
}

static ulong match_all(ulong value, uint mask) {
  const uint2 peers = as_uint2(__simgpu_sync(sync_match, mask, value, 0));
  return peers.x == peers.y ? 1UL << 32 | peers.x : 0;
}

uint __ptx_vote_sync_uni_pred(uint vote, uint mask) { return match_all(vote & 1, mask) != 0; }
ulong __ptx_match_all_sync_b32(uint value, uint mask) { return match_all(value, mask); }
ulong __ptx_match_all_sync_b64(ulong value, uint mask) { return match_all(value, mask); }
uint __ptx_match_any_sync_b32(uint value, uint mask) { return __simgpu_sync(sync_match, mask, value, 0); }
uint __ptx_match_any_sync_b64(ulong value, uint mask) { return __simgpu_sync(sync_match, mask, value, 0); }

// `limits` has the bits of the lane number that pick a segment, times 256, plus the bound within a segment.
#define SHUFFLE(mode, wanted, compare)                                                        \
  ulong __ptx_shfl_sync_##mode##_b32(uint value, uint operand, uint limits, uint mask) {      \
    const int lane = __simgpu_item_index() % 32, b = operand & 31, segment = limits >> 8 & 31; \
    const int first = lane & segment, bound = first | (limits & 31 & ~segment), source = wanted; \
    const bool valid = source compare bound;                                                  \
    return (ulong)valid << 32 | (uint)__simgpu_sync(sync_shuffle, mask, value, valid ? source : lane); \
  }
SHUFFLE(up, lane - b, >=)
SHUFFLE(down, lane + b, <=)
SHUFFLE(bfly, lane ^ b, <=)
SHUFFLE(idx, first | (b & ~segment), <=)

#define REDUCE(name, type, T) \
  uint __ptx_redux_sync_##name##_##type(T value, uint mask) { return __simgpu_sync(sync_##name, mask, (long)value, 0); }
REDUCE(add, s32, int)
REDUCE(min, s32, int)
REDUCE(max, s32, int)
REDUCE(add, u32, uint)
REDUCE(min, u32, uint)
REDUCE(max, u32, uint)
REDUCE(and, b32, uint)
REDUCE(or, b32, uint)
REDUCE(xor, b32, uint)
