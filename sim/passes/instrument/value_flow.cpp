#include "passes/instrument/value_flow.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>

#include "passes/marks.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;

/// Whether all of it counts as one place, however it is addressed. A work-item's own array is filled by one loop and
/// read by the next, but the elements of a group's array have different owners and uses.
bool is_one_place(const Variable& variable) {
  constexpr std::uint64_t largest_scalar = 16;
  if (variable.kind == Variable::Kind::dynamic_local || variable.kind == Variable::Kind::local_argument) return false;
  return variable.kind == Variable::Kind::private_ || variable.size <= largest_scalar;
}

bool ends_the_flow(const Instruction& instruction) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction) ||
         is_call_of(&instruction, primitive::access);
}

}  // namespace

ValueFlow::ValueFlow(const Unit& unit, llvm::Function& function, const ValueNumbers& numbers) : function_(function) {
  for (const Mark mark : marks_in(function)) {
    auto* access = mark.access<Instruction>();
    if (access == nullptr || ends_the_flow(*access) || (spaces_of(unit, mark.pointer()) & fences_global) != 0) continue;
    const llvm::Value* root = llvm::getUnderlyingObject(mark.pointer(), 0);
    const auto placed = unit.placed.find(root);
    const bool is_whole = placed != unit.placed.end() && is_one_place(unit.image.variables[placed->second]);
    const llvm::Value* place = places_[access] = numbers.leader_of(is_whole ? root : mark.pointer());
    (llvm::isa<llvm::LoadInst>(access) ? accesses_[place].loads : accesses_[place].stores).push_back(access);
  }
}

void ValueFlow::add_sources(Instruction& instruction, llvm::function_ref<void(llvm::Value*)> add) const {
  if (llvm::isa<llvm::LoadInst>(instruction)) {
    if (const llvm::Value* place = places_.lookup(&instruction)) llvm::for_each(accesses_.at(place).stores, add);
  } else if (!ends_the_flow(instruction)) {
    llvm::for_each(instruction.operand_values(), add);
  }
}

ValueFlow::Slice ValueFlow::sources_of(Slice ends) const {
  for (std::size_t i = 0; i < ends.size(); ++i) {
    add_sources(*ends[i], [&](llvm::Value* source) {
      if (auto* instruction = llvm::dyn_cast<Instruction>(source)) ends.insert(instruction);
    });
  }
  return ends;
}

ValueFlow::Slice ValueFlow::uses_of(Instruction* start, const Slice& stops) const {
  Slice uses;
  uses.insert(start);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    Instruction* used = uses[i];
    if (i != 0 && ends_the_flow(*used)) continue;
    if (llvm::isa<llvm::StoreInst>(used) && passes_through(used)) {
      const auto& loads = accesses_.at(places_.at(used)).loads;
      uses.insert(loads.begin(), loads.end());
    }
    for (llvm::User* user : used->users()) {
      if (!stops.contains(llvm::cast<Instruction>(user))) uses.insert(llvm::cast<Instruction>(user));
    }
  }
  return uses;
}

// A branch controls the blocks from each of its successors up the tree of post-dominators, short of its own.
Controllers find_controllers(llvm::Function& function) {
  const llvm::PostDominatorTree tree(function);
  Controllers controllers;
  for (llvm::BasicBlock& block : function) {
    if (!is_users_choice(*block.getTerminator())) continue;
    const llvm::DomTreeNode* join = tree.getNode(&block)->getIDom();
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::DomTreeNode* node = tree.getNode(successor); node != nullptr && node != join;
           node = node->getIDom())
        controllers[node->getBlock()].push_back(block.getTerminator());
    }
  }
  return controllers;
}

const ValueFlow::Slice& ValueFlow::deciding(const llvm::Loop& loop) {
  if (deciding_.empty()) controllers_ = find_controllers(function_);
  const auto [known, is_new] = deciding_.try_emplace(&loop);
  Slice& slice = known->second;
  if (!is_new) return slice;
  const auto add = [&](llvm::Value* source) {
    auto* instruction = llvm::dyn_cast<Instruction>(source);
    if (instruction != nullptr && loop.contains(instruction)) slice.insert(instruction);
  };
  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (llvm::BasicBlock* block : exiting) add(block->getTerminator());
  for (std::size_t done = 0; done != slice.size();) {
    Instruction& instruction = *slice[done++];
    add_sources(instruction, add);
    if (instruction.isTerminator() || llvm::isa<llvm::StoreInst>(instruction))
      llvm::for_each(controllers_[instruction.getParent()], add);
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      for (llvm::BasicBlock* from : phi->blocks()) add(from->getTerminator());
    }
  }
  return slice;
}

}  // namespace simgpu::sim
