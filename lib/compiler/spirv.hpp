/// SPIR-V, through Khronos's translator.
#pragma once

#include <optional>
#include <string>

#include "compiler/clang/clang.hpp"

namespace simgpu::compiler {

/// `SIMGPU_LLVM_SPIRV`, or else the translator on the path, if there is one.
SIMGPU_API std::optional<std::string> find_spirv_translator();
/// What to tell the user if there is none.
SIMGPU_API std::string missing_spirv_translator();

/// Gives what Clang would have made of the module's source.
ClangOutput translate_spirv(const Source& source);

}  // namespace simgpu::compiler
