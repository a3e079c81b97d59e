#include "passes/instrument/scopes.hpp"

namespace simgpu::sim {
namespace {

llvm::DILocalScope* parent_of(const llvm::DILocalScope* scope) {
  const auto* block = llvm::dyn_cast<llvm::DILexicalBlockBase>(scope);
  return block != nullptr ? block->getScope() : nullptr;
}

bool encloses(const llvm::DILocalScope* outer, const llvm::DILocalScope* inner) {
  while (inner != nullptr && inner != outer) inner = parent_of(inner);
  return inner != nullptr;
}

}  // namespace

void give_scope(llvm::AllocaInst& storage, const llvm::DILocalVariable& variable) {
  llvm::DILocalScope* scope = variable.getScope()->getNonLexicalBlockFileScope();
  // Whatever names the variable is lawful, and Clang places a destructor's call outside of the block that it ends.
  for (const llvm::User* user : storage.users()) {
    const llvm::DILocation* at = llvm::cast<llvm::Instruction>(user)->getDebugLoc();
    while (at != nullptr && scope != nullptr && !encloses(scope, at->getScope())) scope = parent_of(scope);
  }
  if (scope != nullptr) storage.setDebugLoc(llvm::DILocation::get(storage.getContext(), variable.getLine(), 0, scope));
}

bool is_in_scope(const llvm::AllocaInst& storage, const llvm::Instruction& access) {
  const llvm::DILocation* declared = storage.getDebugLoc();
  if (declared == nullptr || !access.getDebugLoc()) return true;
  for (const llvm::DILocation* at = access.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
    if (at->getInlinedAt() == declared->getInlinedAt() && encloses(declared->getScope(), at->getScope())) return true;
  }
  return false;
}

}  // namespace simgpu::sim
