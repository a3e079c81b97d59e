#pragma once

#include <span>

#include "core/source.hpp"
#include "module/module.hpp"

namespace simgpu::compiler {

/// Compiles the source, or takes the result from the disk cache.
///
/// Throws `Errc::compile_failed` with Clang's log, `Errc::not_found` for a name in `BuildOptions::kernels` that names
/// no kernel, and `Errc::unavailable` if Clang or libclc is missing.
SIMGPU_API Module compile(const Source& source);

/// The first half of `compile`, also through the cache.
SIMGPU_API TranslationUnit compile_unit(const Source& source);

/// The second half, for one or more units of one language. A name that two of them define, or that one uses and none
/// defines, is `Errc::compile_failed`. `kernels` are the `BuildOptions::kernels` that a single unit was compiled with.
SIMGPU_API Module link(std::span<const TranslationUnit> units, const std::vector<std::string>& kernels = {});

/// The module's PTX for an architecture such as "sm_80", also through the cache. module/ptx_abi.hpp says how an OpenCL
/// kernel in it is launched.
std::string make_ptx(const Module& module, const std::string& architecture);

}  // namespace simgpu::compiler
