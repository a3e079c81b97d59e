#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace simgpu::ptx {

/// Computes an expression of integers with C's operators, as an i64, or one of reals with `+ - * /`, as a double.
/// `read` gives the i64 of a name or an integer.
/// Throws `Unsupported` for any other text.
llvm::Value* evaluate(llvm::IRBuilder<>& builder, llvm::StringRef text,
                      llvm::function_ref<llvm::Value*(llvm::StringRef)> read);

}  // namespace simgpu::ptx
