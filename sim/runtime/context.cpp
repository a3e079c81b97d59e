#include "runtime/context.hpp"

namespace simgpu::sim {

std::vector<LocalId> local_ids_of(const Job& job) {
  const auto [width, height, depth] = job.launch.geometry.group_size;
  std::vector<LocalId> ids;
  ids.reserve(job.group_items());
  for (std::size_t z = 0; z < depth; ++z) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x)
        ids.push_back({static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y), static_cast<std::uint16_t>(z)});
    }
  }
  return ids;
}

void describe_launch(Context& context, const Job& job, const LaunchMemory& memory, std::span<const LocalId> local_ids) {
  const backend::Geometry& geometry = job.launch.geometry;
  context.arguments = memory.arguments();
  context.local_ids = local_ids.data();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    context.group_size[axis] = static_cast<std::uint32_t>(geometry.group_size[axis]);
    context.groups[axis] = static_cast<std::uint32_t>(geometry.groups[axis]);
    context.cluster_size[axis] = static_cast<std::uint32_t>(geometry.cluster_size[axis]);
    context.offset[axis] = geometry.offset[axis];
  }
  context.dimensions = geometry.dimensions;
  context.shared_bytes = static_cast<std::uint32_t>(geometry.shared_bytes);
}

}  // namespace simgpu::sim
