// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

namespace __detail {
template <class Tile, class T, class Operator>
__SIMGPU_DEVICE T reduce_in(const WarpGroup<Tile>& tile, T value, Operator combine) {
  for (unsigned distance = Tile::size() / 2; distance > 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <unsigned Size, class T, class Operator>
__SIMGPU_DEVICE T reduce_in(const WideGroup<Size>& tile, T value, Operator combine) {
  return tile.__across_warps(reduce_in(thread_block_tile<32>(0, 32), value, combine),
                             [&](T a, T b, unsigned) { return combine(a, b); });
}
}  // namespace __detail

template <unsigned Size, class T, class Operator>
__SIMGPU_DEVICE T reduce(const thread_block_tile<Size, void>& tile, T value, Operator combine) {
  return __detail::reduce_in(tile, value, combine);
}

template <class T, class Operator>
__SIMGPU_DEVICE T reduce(const coalesced_group& group, T value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
