#pragma once

#include "device/program.hpp"

namespace simgpu::sim {

/// As `Kernel::run`, for a kernel that launches others: it runs the grid and all that descend from it.
std::vector<Finding> run_family(const Kernel& root, Machine& machine, const QueuedLaunch& launch,
                                Footprints* footprints, const LaunchObserver& observer);

}  // namespace simgpu::sim
