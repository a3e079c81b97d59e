// Sub-groups, with the extensions for their types, votes, ballots, shuffles, rotations and non-uniform arithmetic.
#include "lanes.h"

enum { width = 32 };

static uint items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
static uint enqueued_items(void) {
  return get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
}

BUILTIN uint get_sub_group_local_id(void) { return get_local_linear_id() % width; }
BUILTIN uint get_sub_group_id(void) { return get_local_linear_id() / width; }
BUILTIN uint get_num_sub_groups(void) { return (items() + width - 1) / width; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return (enqueued_items() + width - 1) / width; }
BUILTIN uint get_max_sub_group_size(void) { return __builtin_elementwise_min(enqueued_items(), (uint)width); }
BUILTIN uint get_sub_group_size(void) { return __builtin_elementwise_min(items() - get_sub_group_id() * width, (uint)width); }

static uint own_lane(void) { return get_sub_group_local_id(); }
static uint lanes_below(void) { return (1U << own_lane()) - 1; }
static uint highest(uint lanes) { return 31 - __builtin_clzg(lanes, 32); }
static uint lowest(uint lanes) { return __builtin_ctzg(lanes, -1); }
uint __simgpu_all_lanes(void) { return ~0U >> (width - get_sub_group_size()); }

static uint active(void) { return __simgpu_sync(sync_converge, 0, 0, 0); }

// For a function that the whole sub-group must call.
static uint everyone(void) {
  const uint all = __simgpu_all_lanes(), present = __simgpu_sync(sync_converge, all, 0, 1);
  if (present != all) __simgpu_runtime_split_sub_group(present, all);
  return present;
}

// A lane that there is not gives an undefined value.
static ulong shuffle_bits(uint present, ulong value, uint lane) { return __simgpu_sync(sync_shuffle, present, value, lane); }
static uint vote(uint present, bool holds) { return __simgpu_sync(sync_ballot, present, holds, 0); }

#define COMBINE_REALS(T)                                                       \
  {                                                                            \
    const T x = unpack_##T(a), y = unpack_##T(b);                              \
    if (how <= combine_mul) return pack_##T(how == combine_add ? x + y : x * y); \
    return pack_##T(how == combine_min ? fmin(x, y) : fmax(x, y));             \
  }

ulong __simgpu_combine(ulong a, ulong b, enum Combination how, enum Number number) {
  if (number == half_number) COMBINE_REALS(half)
  if (number == float_number) COMBINE_REALS(float)
  if (number == double_number) COMBINE_REALS(double)
  const bool is_less = number == signed_number ? (long)a < (long)b : a < b;
  switch (how) {
    case combine_add: return a + b;
    case combine_mul: return a * b;
    case combine_min: return is_less ? a : b;
    case combine_max: return is_less ? b : a;
    case combine_and: return a & b;
    case combine_or: return a | b;
    default: return a ^ b;
  }
}

// The one of `lanes` that is so many places below the work-item's own, or its own if there is none.
__attribute__((noinline)) static uint lane_below(uint lanes, uint own, uint places) {
  lanes &= (1U << own) - 1;
  if (__builtin_popcount(lanes) < places) return own;
  while (--places != 0) lanes ^= 1U << highest(lanes);
  return highest(lanes);
}

// Each round doubles the number of lanes that a value has taken in.
__attribute__((noinline)) ulong __simgpu_scan_lanes(uint present, uint lanes, ulong value, ulong identity,
                                                    enum Combination how, enum Number number, enum Part part) {
  const uint own = own_lane();
#pragma nounroll
  for (uint places = 1; places < __builtin_popcount(present); places *= 2) {
    const uint source = lane_below(lanes, own, places);
    const ulong earlier = shuffle_bits(present, value, source);
    if (source != own) value = __simgpu_combine(earlier, value, how, number);
  }
  if (part == inclusive) return value;
  const uint source = part == whole ? highest(lanes) : lane_below(lanes, own, 1);
  value = shuffle_bits(present, value, source);
  return part == exclusive && source == own ? identity : value;
}

static uint cluster_of(uint size) { return size - 1 >= width ? ~0U : ~0U >> (width - size) << (own_lane() & -size); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __simgpu_sync(sync_warp, everyone(), 0, 0); }

BUILTIN int sub_group_all(int holds) { return vote(everyone(), holds == 0) == 0; }
BUILTIN int sub_group_any(int holds) { return vote(everyone(), holds != 0) != 0; }
BUILTIN int sub_group_non_uniform_all(int holds) { return vote(active(), holds == 0) == 0; }
BUILTIN int sub_group_non_uniform_any(int holds) { return vote(active(), holds != 0) != 0; }
BUILTIN int sub_group_elect(void) { return (active() & lanes_below()) == 0; }

// A ballot has a bit for each lane of the launch's largest sub-group, also in a smaller one.
static uint ballot_bits(uint lanes) { return lanes & ~0U >> (width - get_max_sub_group_size()); }
static uint4 as_ballot(uint lanes) { return (uint4)(ballot_bits(lanes), 0, 0, 0); }
BUILTIN uint4 sub_group_ballot(int holds) { return (uint4)(vote(active(), holds != 0), 0, 0, 0); }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) { return index < width ? ballot.x >> index & 1 : 0; }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return ballot.x >> own_lane() & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return __builtin_popcount(ballot_bits(ballot.x)); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) { return __builtin_popcount(ballot.x & lanes_below()); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) { return __builtin_popcount(ballot.x & (2 * lanes_below() + 1)); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return lowest(ballot_bits(ballot.x)); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return highest(ballot_bits(ballot.x)); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(lanes_below() + 1); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(lanes_below()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(2 * lanes_below() + 1); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return as_ballot(~lanes_below() & __simgpu_all_lanes()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return as_ballot(~(2 * lanes_below() + 1) & __simgpu_all_lanes()); }

#define LIST(...) __VA_ARGS__
// `present` is known where `source` is computed.
#define MOVE(T, name, parameters, lanes, source)                         \
  BUILTIN T name(T value LIST parameters) {                              \
    const uint present = lanes;                                          \
    return unpack_##T(shuffle_bits(present, pack_##T(value), source));   \
  }

#define VECTOR_MOVE(N, T, name, lanes)                                                   \
  BUILTIN T##N name(T##N value, uint lane) {                                             \
    const uint present = lanes;                                                          \
    LANEWISE(T, N, unpack_##T(shuffle_bits(present, pack_##T(value[i]), lane)))          \
  }

// `operand` is the value as it is combined.
#define SCAN(T, name, parameters, callers, lanes, operand, identity, how, number, part)                      \
  BUILTIN T name(T value LIST parameters) {                                                                  \
    const uint present = callers;                                                                            \
    return unpack_##T(__simgpu_scan_lanes(present, lanes, pack_##T(operand), pack_##T(identity), how, number, part)); \
  }

#define SCANS(T, prefix, callers, name, ...)                                           \
  SCAN(T, prefix##_reduce_##name, (), callers, present, __VA_ARGS__, whole)            \
  SCAN(T, prefix##_scan_inclusive_##name, (), callers, present, __VA_ARGS__, inclusive) \
  SCAN(T, prefix##_scan_exclusive_##name, (), callers, present, __VA_ARGS__, exclusive)

#define NON_UNIFORM_SCANS(T, name, ...)                         \
  SCANS(T, sub_group_non_uniform, active(), name, __VA_ARGS__)  \
  SCAN(T, sub_group_clustered_reduce_##name, (, uint size), active(), present & cluster_of(size), __VA_ARGS__, whole)

#define ALL_SCANS(T, name, ...) SCANS(T, sub_group, everyone(), name, __VA_ARGS__) NON_UNIFORM_SCANS(T, name, __VA_ARGS__)

#define FUNCTIONS(T, number, least, greatest)                                                                  \
  MOVE(T, sub_group_broadcast, (, uint lane), everyone(), lane)                                                \
  MOVE(T, sub_group_non_uniform_broadcast, (, uint lane), active(), lane)                                      \
  MOVE(T, sub_group_broadcast_first, (), active(), lowest(present))                                            \
  MOVE(T, sub_group_shuffle, (, uint lane), active(), lane)                                                    \
  MOVE(T, sub_group_shuffle_xor, (, uint bits), active(), own_lane() ^ bits)                                   \
  MOVE(T, sub_group_shuffle_up, (, uint places), active(), own_lane() - places)                                \
  MOVE(T, sub_group_shuffle_down, (, uint places), active(), own_lane() + places)                              \
  MOVE(T, sub_group_rotate, (, int places), active(), (own_lane() + places) % get_max_sub_group_size())        \
  MOVE(T, sub_group_clustered_rotate, (, int places, uint size), active(),                                     \
       (own_lane() & -size) + ((own_lane() + places) & (size - 1)))                                            \
  EACH_VECTOR_WIDTH(VECTOR_MOVE, T, sub_group_broadcast, everyone())                                           \
  EACH_VECTOR_WIDTH(VECTOR_MOVE, T, sub_group_non_uniform_broadcast, active())                                 \
  BUILTIN int sub_group_non_uniform_all_equal(T value) {                                                       \
    const uint present = active();                                                                             \
    return vote(present, value != unpack_##T(shuffle_bits(present, pack_##T(value), lowest(present)))) == 0;   \
  }                                                                                                            \
  ALL_SCANS(T, add, value, 0, combine_add, number)                                                             \
  ALL_SCANS(T, min, value, greatest, combine_min, number)                                                      \
  ALL_SCANS(T, max, value, least, combine_max, number)                                                         \
  NON_UNIFORM_SCANS(T, mul, value, 1, combine_mul, number)
EACH_LANE_TYPE(FUNCTIONS)

#define BITWISE(T, number, ...)                             \
  NON_UNIFORM_SCANS(T, and, value, -1, combine_and, number) \
  NON_UNIFORM_SCANS(T, or, value, 0, combine_or, number)    \
  NON_UNIFORM_SCANS(T, xor, value, 0, combine_xor, number)
EACH_LANE_INTEGER(BITWISE)

NON_UNIFORM_SCANS(int, logical_and, value != 0, 1, combine_and, signed_number)
NON_UNIFORM_SCANS(int, logical_or, value != 0, 0, combine_or, signed_number)
NON_UNIFORM_SCANS(int, logical_xor, value != 0, 0, combine_xor, signed_number)
