#pragma once

#include <simgpu/finding.hpp>

#include <vector>

#include "runtime/launch_state.hpp"

namespace simgpu::sim {

/// Runs a launch whose image `has_independent_groups`, on as many threads as pay.
std::vector<Finding> run_in_parallel(LaunchState& launch);

}  // namespace simgpu::sim
