#pragma once

#include <simgpu/finding.hpp>

#include <vector>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Runs a launch to its end, or to a finding that it cannot go on from.
std::vector<Finding> run_job(const Job& job);

}  // namespace simgpu::sim
