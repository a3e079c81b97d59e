#pragma once

#include <llvm/IR/Instructions.h>

namespace simgpu::sim {

/// Whether it may be a struct that a call takes or returns by value, which needs none of a GPU's stack.
bool may_be_in_registers(const llvm::AllocaInst& variable, std::uint64_t bytes);

/// Has each recursive call count the least that it takes of a GPU's stack: its return address, the caller's
/// `variable_bytes` and a register for each value that must be saved, unless an optimiser may make a loop of it.
void count_gpu_stack(llvm::Function& function, std::uint64_t variable_bytes);

}  // namespace simgpu::sim
