// The work-group functions. Each begins with a barrier, which finds divergence and ends the last use of the scratch.
#include "lanes.h"

// A cell for each sub-group. `add_group_scratch` supplies it.
local ulong* __simgpu_group_scratch(void);

__attribute__((noinline)) ulong __simgpu_scan_group(ulong value, ulong identity, enum Combination how, enum Number number,
                                                    enum Part part) {
  local ulong* totals = __simgpu_group_scratch();
  const uint lanes = __simgpu_all_lanes(), lane = get_sub_group_local_id();
  barrier(CLK_LOCAL_MEM_FENCE);
  ulong own = __simgpu_scan_lanes(lanes, lanes, value, identity, how, number, inclusive);
  if (lane + 1 == get_sub_group_size()) totals[get_sub_group_id()] = own;
  if (part == exclusive) own = __simgpu_sync(sync_shuffle, lanes, own, lane - (lane != 0));
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint earlier = part == whole ? get_num_sub_groups() : get_sub_group_id();
  const bool has_own = part == inclusive || (part == exclusive && lane != 0);
  if (earlier == 0) return has_own ? own : identity;
  ulong total = totals[0];
#pragma nounroll
  for (uint i = 1; i < earlier; ++i) total = __simgpu_combine(total, totals[i], how, number);
  return has_own ? __simgpu_combine(total, own, how, number) : total;
}

static ulong broadcast(ulong value, size_t x, size_t y, size_t z) {
  local ulong* cell = __simgpu_group_scratch();
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_linear_id() == (z * get_local_size(1) + y) * get_local_size(0) + x) *cell = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return *cell;
}

#define SCAN(T, name, identity, how, number, part) \
  BUILTIN T name(T value) { return unpack_##T(__simgpu_scan_group(pack_##T(value), pack_##T(identity), how, number, part)); }

#define SCANS(T, name, identity, number)                                                 \
  SCAN(T, work_group_reduce_##name, identity, combine_##name, number, whole)             \
  SCAN(T, work_group_scan_inclusive_##name, identity, combine_##name, number, inclusive) \
  SCAN(T, work_group_scan_exclusive_##name, identity, combine_##name, number, exclusive)

#define FUNCTIONS(T, number, least, greatest)                                                        \
  SCANS(T, add, 0, number)                                                                           \
  SCANS(T, min, greatest, number)                                                                    \
  SCANS(T, max, least, number)                                                                       \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                            \
    return unpack_##T(broadcast(pack_##T(value), x, y, z));                                          \
  }                                                                                                  \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y) { return work_group_broadcast(value, x, y, (size_t)0); } \
  BUILTIN T work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, (size_t)0, (size_t)0); }
EACH_LANE_TYPE(FUNCTIONS)

BUILTIN int work_group_all(int holds) { return work_group_reduce_min((int)(holds != 0)); }
BUILTIN int work_group_any(int holds) { return work_group_reduce_max((int)(holds != 0)); }
