#pragma once

#include <simgpu/sim.hpp>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Fills what `options` leaves out from the environment and the defaults. Throws `Errc::invalid_argument`.
Settings settle(const Options& options);

/// The same for the profile.
Profile settle_profile(const Options& options);

}  // namespace simgpu::sim
