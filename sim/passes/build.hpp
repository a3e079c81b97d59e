/// From a module to what the simulator runs. Both results go through the disk cache.
#pragma once

#include "module/module.hpp"
#include "runtime/image.hpp"

namespace simgpu::sim {

/// Throws `Errc::unsupported`, naming the line, for what the simulator cannot run.
KernelImage build_kernel(const Module& program, const Signature& signature, bool checked);

ProgramImage build_variables(const Module& program);

}  // namespace simgpu::sim
