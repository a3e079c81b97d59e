#include "runtime/context.hpp"

namespace simgpu::sim {

std::vector<LocalId> local_ids_of(const std::array<std::size_t, 3>& size) {
  const auto [width, height, depth] = size;
  std::vector<LocalId> ids;
  ids.reserve(width * height * depth);
  for (std::size_t z = 0; z < depth; ++z) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x)
        ids.push_back({static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y), static_cast<std::uint16_t>(z)});
    }
  }
  return ids;
}

std::array<std::size_t, 3> size_of_group(const backend::Geometry& geometry, std::uint64_t index) {
  std::array size = geometry.group_size;
  for (std::size_t axis = 0; axis < 3; index /= geometry.groups.at(axis++)) {
    if (index % geometry.groups.at(axis) + 1 == geometry.groups.at(axis)) size.at(axis) -= geometry.shortfall.at(axis);
  }
  return size;
}

void describe_launch(Context& context, const Job& job, const LaunchMemory& memory, std::span<const LocalId> local_ids) {
  const backend::Geometry& geometry = job.launch.geometry;
  context.arguments = memory.arguments();
  context.local_ids = local_ids.data();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    context.global_size[axis] = geometry.groups[axis] * geometry.group_size[axis] - geometry.shortfall[axis];
    context.group_size[axis] = context.enqueued_size[axis] = static_cast<std::uint32_t>(geometry.group_size[axis]);
    context.groups[axis] = static_cast<std::uint32_t>(geometry.groups[axis]);
    context.cluster_size[axis] = static_cast<std::uint32_t>(geometry.cluster_size[axis]);
    context.offset[axis] = geometry.offset[axis];
  }
  context.dimensions = geometry.dimensions;
  context.shared_bytes = static_cast<std::uint32_t>(geometry.shared_bytes);
}

}  // namespace simgpu::sim
