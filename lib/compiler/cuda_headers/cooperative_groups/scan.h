// Scans over a tile or a coalesced group. As in NVIDIA's, the operator gets the later value first.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
__SIMGPU_DEVICE T inclusive_scan(const Group& group, T value, Operator combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(value, before);
  }
  return value;
}

template <class Group, class T, class Operator = plus<T>>
__SIMGPU_DEVICE T exclusive_scan(const Group& group, T value, Operator combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : before;
}

}  // namespace cooperative_groups
