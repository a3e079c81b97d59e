#pragma once

#include <llvm/IR/Function.h>

namespace simgpu::sim {

/// Has each recursive call count the least that it takes of a GPU's stack: its return address and the caller's
/// `variable_bytes`, unless an optimiser may make a loop of it.
void count_gpu_stack(llvm::Function& function, std::uint64_t variable_bytes);

}  // namespace simgpu::sim
