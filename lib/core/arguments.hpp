#pragma once

#include <span>

#include "core/state.hpp"

namespace simgpu {

/// Checks the arguments against the kernel's parameters and puts them in `bound`, which is as long as the parameters.
void bind_arguments(const detail::KernelState& kernel, std::span<const Argument> arguments,
                    std::span<backend::Argument> bound);

/// Marks the pointers that `SIMGPU_DENSE2D` and its kin declare. Returns how many arguments a launch takes.
std::size_t find_viewers(Signature& signature);

}  // namespace simgpu
