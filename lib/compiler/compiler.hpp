#pragma once

#include "core/source.hpp"
#include "module/module.hpp"

namespace simgpu::compiler {

/// Compiles the source, or takes the result from the disk cache.
///
/// Throws `Errc::compile_failed` with Clang's log, `Errc::not_found` for a name in `BuildOptions::kernels` that names
/// no kernel, and `Errc::unavailable` if Clang or libclc is missing.
Module compile(const Source& source);

}  // namespace simgpu::compiler
