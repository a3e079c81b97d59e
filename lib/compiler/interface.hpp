#pragma once

#include <llvm/IR/Module.h>

#include "core/signature.hpp"
#include "core/source.hpp"

namespace simgpu::compiler {

/// Reads the kernels and variables out of Clang's output. Only they stay external, so the rest goes if it is unused.
Interface export_interface(llvm::Module& module, const Source& source);

}  // namespace simgpu::compiler
