#pragma once

#include <string>
#include <string_view>

#include "module/module.hpp"

namespace simgpu::compiler {

/// Fits Clang's bitcode for the host's side of a CUDA source to simgpu's runtime: code registers itself
/// first of all and with no device linker, and each `__managed__` variable gets its first value from `device`.
SIMGPU_API std::string adapt_host_code(std::string_view bitcode, const TranslationUnit& device);

/// The names of the functions that a shared library has for others.
SIMGPU_API std::vector<std::string> exported_functions(const std::string& library);

}  // namespace simgpu::compiler
