/// From a module to what the simulator runs. Both results go through the disk cache.
#pragma once

#include "checks/selection.hpp"
#include "module/module.hpp"
#include "runtime/image.hpp"

namespace simgpu::sim {

struct BuildMode {
  Checks checks;
  bool debug = false;
};

/// Throws `Errc::unsupported`, naming the line, for what the simulator cannot run.
KernelImage build_kernel(const Module& program, const Signature& signature, const BuildMode& mode);

ProgramImage build_variables(const Module& program);

}  // namespace simgpu::sim
