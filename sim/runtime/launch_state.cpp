#include "runtime/launch_state.hpp"

#include "runtime/prepare_allocations.hpp"

namespace simgpu::sim {
namespace {

std::vector<LocalId> local_ids_of(const Job& job) {
  const auto [width, height, depth] = job.launch.geometry.group_size;
  std::vector<LocalId> ids;
  ids.reserve(job.group_items());
  for (std::size_t item = 0; item < job.group_items(); ++item) {
    ids.push_back({static_cast<std::uint16_t>(item % width), static_cast<std::uint16_t>(item / width % height),
                   static_cast<std::uint16_t>(item / width / height)});
  }
  return ids;
}

/// Preparing may set the device's clock back, so the ordering reads it only then.
Time& clock_after_preparing(const Job& job) {
  prepare_allocations(job);
  return job.memory.clock;
}

}  // namespace

LaunchState::LaunchState(const Job& launch)
    : job(launch),
      memory(job),
      local_ids(local_ids_of(job)),
      ordering(clock_after_preparing(job), job.group_items(), job.image.sites),
      output(job.settings.max_print_bytes) {}

}  // namespace simgpu::sim
