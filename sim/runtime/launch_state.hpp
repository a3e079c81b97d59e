#pragma once

#include <vector>

#include "checks/race/ordering.hpp"
#include "memory/launch_memory.hpp"
#include "runtime/job.hpp"
#include "runtime/print.hpp"

namespace simgpu::sim {

/// What a running launch has once, however many workers run it.
///
/// The rest of its state has other owners: a `Worker` for each host thread, a `Group` for each resident group, and in
/// that a `WorkItemState` for each work-item.
struct LaunchState {
  explicit LaunchState(const Job& launch);

  const Job& job;
  const LaunchMemory memory;
  const std::vector<LocalId> local_ids;  ///< By `ItemIndex`.
  // A launch that uses one of these has only one worker.
  Ordering ordering;
  PrintOutput output;
  std::vector<std::uint64_t> block_runs;  ///< Of each of `KernelImage::blocks`.
  std::uint64_t clock = 0;                ///< What the GPU's clocks show. Each look moves them on.
};

}  // namespace simgpu::sim
