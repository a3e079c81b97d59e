/// The parts of a `Context` that all compiled code needs.
#pragma once

#include <vector>

#include "memory/launch_memory.hpp"

namespace simgpu::sim {

/// By `ItemIndex`.
std::vector<LocalId> local_ids_of(const std::array<std::size_t, 3>& size);

/// Of the group of that index in the grid.
std::array<std::size_t, 3> size_of_group(const backend::Geometry& geometry, std::uint64_t index);

/// Fills in the launch's arguments and geometry.
void describe_launch(Context& context, const Job& job, const LaunchMemory& memory, std::span<const LocalId> local_ids);

/// Fills in the id of the group of that index in the grid.
inline void describe_group(Context& context, std::uint64_t index) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t rest = index < context.groups[axis] ? 0 : index / context.groups[axis];  // dividing is slow
    context.group_id[axis] = static_cast<std::uint32_t>(index - rest * context.groups[axis]);
    index = rest;
  }
}

}  // namespace simgpu::sim
