#include "passes/value_numbers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "passes/marks.hpp"
#include "passes/primitives.hpp"

namespace simgpu::sim {
namespace {

using Key = llvm::SmallVector<std::uintptr_t, 6>;

std::uintptr_t identity(const void* object) { return std::bit_cast<std::uintptr_t>(object); }

/// What tells the instruction from others with the same operands.
Key key_of(const llvm::Instruction& instruction) {
  Key key{instruction.getOpcode(), identity(instruction.getType())};
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) key.push_back(comparison->getPredicate());
  if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    key.push_back(identity(step->getSourceElementType()));
  if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) llvm::append_range(key, part->indices());
  if (llvm::isa<llvm::InsertValueInst, llvm::ShuffleVectorInst>(instruction)) key.push_back(identity(&instruction));
  return key;
}

}  // namespace

ValueNumbers::ValueNumbers(llvm::Function& function, Loads loads) {
  std::map<Key, const llvm::Value*> known;
  std::uintptr_t writes = 0;
  const llvm::BasicBlock* previous = nullptr;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    if (block->getSinglePredecessor() != std::exchange(previous, block)) ++writes;
    for (llvm::Instruction& instruction : *block) {
      if (is_call_of(&instruction, primitive::access) || instruction.stripPointerCasts() != &instruction) {
        const llvm::Value* leader = leader_of(instruction.getOperand(0));
        leaders_[&instruction] = leader;
        continue;
      }
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load != nullptr ? !load->isSimple() : !only_computes(instruction)) {
        if (instruction.mayWriteToMemory() && !is_declaration(&instruction) && !is_hook(&instruction)) ++writes;
        continue;
      }
      Key key = key_of(instruction);
      if (load != nullptr && loads == Loads::with_no_write_between && mark_of(load->getPointerOperand()))
        key.push_back(writes);
      for (const llvm::Value* operand : instruction.operands()) key.push_back(identity(leader_of(operand)));
      if (llvm::isa<llvm::BinaryOperator>(instruction) && instruction.isCommutative())
        std::sort(key.end() - 2, key.end());
      leaders_[&instruction] = known.try_emplace(std::move(key), &instruction).first->second;
    }
  }
}

}  // namespace simgpu::sim
