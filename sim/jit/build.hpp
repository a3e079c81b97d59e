/// From a module to what the simulator runs. Each result goes through the disk cache.
#pragma once

#include "abi/image.hpp"
#include "abi/texel_format.hpp"
#include "checks/selection.hpp"
#include "module/module.hpp"

namespace simgpu::sim {

struct BuildMode {
  Checks checks;
  bool debug = false;
  Tier tier = Tier::exact;
  bool counts_instructions = false;
  std::vector<TexelFormat> formats{};  ///< Of each parameter that is an image. If it is empty, they have the default.
  Hooks hooks = Hooks::none;
};

/// Throws `Errc::unsupported`, naming the line, for what the simulator cannot run.
KernelImage build_kernel(const Module& program, const Signature& signature, const BuildMode& mode);

/// Throws as `build_kernel` would for any of the kernels, in a small part of the time.
SIMGPU_API void check_support(const Module& program);

/// Of all the functions that the module has, whether or not any kernel is launched.
MeasureMap build_coverage_map(const Module& program);

ProgramImage build_variables(const Module& program);

}  // namespace simgpu::sim
