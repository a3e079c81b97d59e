#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string_view>

namespace simgpu::sim {

/// Reads a module for one kernel. The functions that it cannot reach are left as declarations.
std::unique_ptr<llvm::Module> read_kernel(std::string_view bitcode, llvm::StringRef symbol, llvm::LLVMContext& context);

}  // namespace simgpu::sim
