// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <unsigned Size, class T, class Operator>
__SIMGPU_DEVICE T reduce(const thread_block_tile<Size, void>& tile, T value, Operator combine) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <class T, class Operator>
__SIMGPU_DEVICE T reduce(const coalesced_group& group, T value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
