#pragma once

#include <simgpu/finding.hpp>

#include <functional>
#include <vector>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Runs a launch to its end, or to a finding that it cannot go on from.
std::vector<Finding> run_job(const Job& job);

/// A function that runs the groups from one index up to another, and returns false if the launch was abandoned.
std::function<bool(std::uint64_t, std::uint64_t)> group_runner(Worker& worker);

}  // namespace simgpu::sim
