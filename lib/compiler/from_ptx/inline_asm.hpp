#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Replaces an `asm` statement with plain IR and calls of the table. Throws `Unsupported`, and then the call is still
/// there.
void translate_inline_asm(llvm::CallInst* call, Table& table, RegisterScopes& scopes);

}  // namespace simgpu::ptx
