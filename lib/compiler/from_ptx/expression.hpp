#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace simgpu::ptx {

/// Computes an integer expression with C's operators, in 64 bits. `read` gives the i64 of a name or a number.
/// Throws `Unsupported` for any other text.
llvm::Value* evaluate(llvm::IRBuilder<>& builder, llvm::StringRef text,
                      llvm::function_ref<llvm::Value*(llvm::StringRef)> read);

}  // namespace simgpu::ptx
