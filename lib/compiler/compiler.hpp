#pragma once

#include "core/source.hpp"
#include "module/module.hpp"

namespace simgpu::compiler {

/// Compiles the source, or takes the result from the disk cache.
///
/// Throws `Errc::compile_failed` with Clang's log, `Errc::not_found` for a name in `BuildOptions::kernels` that names
/// no kernel, and `Errc::unavailable` if Clang or libclc is missing.
Module compile(const Source& source);

/// The module's PTX for an architecture such as "sm_80", also through the cache. module/ptx_abi.hpp says how an OpenCL
/// kernel in it is launched.
std::string make_ptx(const Module& module, const std::string& architecture);

}  // namespace simgpu::compiler
