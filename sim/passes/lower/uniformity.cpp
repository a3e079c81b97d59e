#include "passes/lower/uniformity.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace simgpu::sim {
namespace {

bool begins_divergence(const llvm::Instruction& instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return true;
  if (!llvm::isa<llvm::CallInst>(instruction) || instruction.getType()->isVoidTy()) return false;
  return !only_computes(instruction) || is_call_of(&instruction, primitive::local_id) ||
         is_call_of(&instruction, primitive::item_index);
}

}  // namespace

Uniformity::Uniformity(const Unit& unit) {
  const llvm::PostDominatorTree after(*unit.item);
  add(unit.item->arg_end() - 1);
  for (const llvm::Instruction& instruction : llvm::instructions(*unit.item)) {
    if (begins_divergence(instruction)) add(&instruction);
  }
  while (!pending_.empty()) {
    const llvm::Value* value = pending_.back();
    pending_.pop_back();
    for (const llvm::User* user : value->users()) add(user);
    const auto* branch = llvm::dyn_cast<llvm::Instruction>(value);
    if (branch != nullptr && branch->isTerminator() && branch->getNumSuccessors() > 1 && has(branch->getParent()))
      add_region(branch->getParent(), after);
  }
}

void Uniformity::add(const llvm::Value* value) {
  if (divergent_.insert(value).second) pending_.push_back(value);
}

void Uniformity::add_region(const llvm::BasicBlock* fork, const llvm::PostDominatorTree& after) {
  const llvm::BasicBlock* join = after.getNode(fork)->getIDom()->getBlock();
  llvm::SetVector<const llvm::BasicBlock*> reached(llvm::succ_begin(fork), llvm::succ_end(fork));
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const llvm::BasicBlock* block = reached[i];
    for (const llvm::Instruction& instruction : *block) {
      if (block != join || llvm::isa<llvm::PHINode>(instruction)) add(&instruction);
    }
    if (block == join) continue;
    divergent_.insert(block);
    reached.insert(llvm::succ_begin(block), llvm::succ_end(block));
  }
}

}  // namespace simgpu::sim
