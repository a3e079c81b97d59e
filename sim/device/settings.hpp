#pragma once

#include <simgpu/sim.hpp>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Fills what `options` leaves out from the environment and the defaults. Throws `Errc::invalid_argument`.
Settings settle(const Options& options);

/// The limits of an NVIDIA H100.
DeviceProperties default_profile();

}  // namespace simgpu::sim
