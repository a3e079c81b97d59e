/// The passes that make a program mean the same on every target. Each has its own file.
#pragma once

namespace llvm {
class Module;
}  // namespace llvm

namespace simgpu {
struct Interface;
}  // namespace simgpu

namespace simgpu::compiler {

/// Clang reads and writes a whole vector to use some of its lanes. That invents races and loses other work-items'
/// updates, so this narrows such an access to its lanes.
void narrow_lane_accesses(llvm::Module& module);

/// Turns OpenCL's `printf` into CUDA's `vprintf`, with a conversion for each lane of a vector.
void lower_opencl_printf(llvm::Module& module);

/// Clang makes a plain call of a launch in CUDA's device code. This passes its arguments to the runtime instead.
void lower_child_launches(llvm::Module& module, const Interface& interface);

/// Adds the local memory of the work-group functions, which OpenCL C cannot declare outside a kernel.
void add_group_scratch(llvm::Module& module);

/// Makes a shift by the operand's width or more shift every bit out, as PTX does.
void clamp_shifts(llvm::Module& module);

/// Converts a NaN to an integer as PTX does, and with fast math makes a division of floats the approximate one.
void follow_nvcc_arithmetic(llvm::Module& module);

/// Fuses each multiply-add that may be fused, and makes conversions to integers saturate.
void pin_floating_point(llvm::Module& module);

/// Takes the test of its indices out of a viewer, in code that `simgpu cc` has compiled for every target at once.
void drop_view_checks(llvm::Module& module);

}  // namespace simgpu::compiler
