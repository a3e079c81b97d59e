#pragma once

#include <simgpu/finding.hpp>

#include <vector>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Runs a launch whose image `has_independent_groups`, on as many threads as pay.
std::vector<Finding> run_in_parallel(const Job& job);

}  // namespace simgpu::sim
