#include "runtime/launch_state.hpp"

#include "runtime/context.hpp"
#include "runtime/prepare_allocations.hpp"

namespace simgpu::sim {
namespace {

/// Preparing may set the device's clock back, so the ordering reads it only then.
Time& clock_after_preparing(const Job& job, const LaunchMemory& memory) {
  prepare_allocations(job, memory);
  return job.memory.clock;
}

}  // namespace

LaunchState::LaunchState(const Job& launch)
    : job(launch),
      memory(job),
      local_ids(local_ids_of(job.launch.geometry.group_size)),
      ordering(clock_after_preparing(job, memory), job.group_items(), job.image.sites),
      output(job.settings.max_print_bytes),
      block_runs(job.image.blocks.size()) {}

}  // namespace simgpu::sim
