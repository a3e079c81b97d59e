#pragma once

#include <functional>

namespace simgpu::sim {

/// Calls `work` so that nothing about the calling thread can change a kernel's result: with the default rounding,
/// subnormals and no floating-point traps and, if it needs one, on a stack that holds the deepest recursion.
void with_kernel_host_state(bool deep_stack, const std::function<void()>& work);

}  // namespace simgpu::sim
