#pragma once

#include "core/state.hpp"

namespace simgpu {

/// Picks the group size if it was left out, and checks the shape against the kernel and the device.
backend::Geometry settle_geometry(const detail::KernelState& kernel, const Launch& shape);

/// Checks a group's local memory, from the source, the arguments and the launch together, against the device.
void check_local_memory(const detail::KernelState& kernel, const backend::Launch& launch);

}  // namespace simgpu
