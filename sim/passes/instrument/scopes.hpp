/// Where a private variable is alive. Its storage gets the source's scope as a debug location, which inlining extends
/// with the call, just as it does for each access. So an access is in scope if one of its frames lies within that.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace simgpu::sim {

/// Call it before any inlining.
void give_scope(llvm::AllocaInst& storage, const llvm::DILocalVariable& variable);

/// True too if either has no location.
bool is_in_scope(const llvm::AllocaInst& storage, const llvm::Instruction& access);

}  // namespace simgpu::sim
