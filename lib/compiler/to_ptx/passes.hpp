/// The steps that a program needs to run under the CUDA driver. Each has its own file.
#pragma once

#include "core/signature.hpp"

namespace llvm {
class Module;
}  // namespace llvm

namespace simgpu::compiler {

/// Turns barriers, fences, operations on lanes and the launch's sizes into the GPU's.
void lower_synchronization(llvm::Module& module);

/// Gives each kernel an entry with the parameters of module/ptx_abi.hpp, and feeds the work-item functions from them.
void wrap_kernels(llvm::Module& module, const Interface& interface);

/// Defines what the program only declares, so that the driver loads its other kernels. Returns the lines for
/// `refused_kernels`.
std::string refuse_undefined(llvm::Module& module, const Interface& interface);

/// The GPU's reciprocal root takes four more instructions to allow for a subnormal, which `x + epsilon` cannot be.
void skip_subnormal_scaling(llvm::Module& module);

/// A `constant` pointer may point into a buffer, which PTX's constant space cannot reach. This moves all constant
/// memory to the global space. It runs after the optimiser, which can fold a constant only where it was.
void move_constants(llvm::Module& module);

}  // namespace simgpu::compiler
