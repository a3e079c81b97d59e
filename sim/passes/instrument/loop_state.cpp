#include "passes/instrument/loop_state.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IntrinsicInst.h>

#include <llvm/IR/InstIterator.h>
#include "passes/marks.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;

bool is_observed(const Instruction& instruction) {
  if (instruction.getType()->isVoidTy() || instruction.isTerminator() || llvm::isa<llvm::PHINode>(instruction))
    return false;
  return !only_computes(instruction) && !is_call_of(&instruction, primitive::access) && !is_declaration(&instruction) &&
         !instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

bool affects_others(Instruction& instruction) {
  if (is_wait(&instruction)) return operation_of(llvm::cast<llvm::CallInst>(instruction)) >= sync_barrier;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return mark_of(store->getPointerOperand()).has_value();
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::MemIntrinsic>(instruction) ||
         calls_untrusted_code(instruction);
}

bool may_store(llvm::Function& function) { return llvm::any_of(llvm::instructions(function), affects_others); }

/// Whether the load is only the first half of a `+=`. Whoever needs that memory sees it change by a load of its own.
bool only_accumulates(Instruction& instruction) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr) return false;
  const auto read = mark_of(load->getPointerOperand());
  return read && llvm::all_of(load->users(), [&](llvm::User* sum) {
           auto* store = sum->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(sum->user_back()) : nullptr;
           const auto written = store != nullptr ? mark_of(store->getPointerOperand()) : std::nullopt;
           return written && written->pointer() == read->pointer();
         });
}

class StateSlice {
 public:
  StateSlice(const llvm::Loop& loop, const Controllers& controllers) : loop_(loop), controllers_(controllers) {}

  /// Adds it and all that it depends on within the loop.
  void include(Instruction* end) {
    add(end);
    while (done_ != members.size()) add_sources(*members[done_++]);
  }

  llvm::SetVector<Instruction*> members;

 private:
  void add(llvm::Value* source) {
    auto* instruction = llvm::dyn_cast<Instruction>(source);
    if (instruction == nullptr || !loop_.contains(instruction)) return;
    // A test such as `unsigned_index >= 0` looks at nothing.
    const bool is_settled =
        llvm::isa<llvm::CmpInst>(instruction) &&
        llvm::isa_and_present<llvm::Constant>(llvm::simplifyInstruction(instruction, instruction->getDataLayout()));
    if (!is_settled) members.insert(instruction);
  }

  void add_sources(Instruction& instruction) {
    if (!instruction.isTerminator() || is_users_choice(instruction)) {
      for (llvm::Value* operand : instruction.operands()) add(operand);
    }
    if (const auto found = controllers_.find(instruction.getParent()); found != controllers_.end()) {
      for (Instruction* branch : found->second) add(branch);
    }
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      for (llvm::BasicBlock* from : phi->blocks()) add(from->getTerminator());
    }
  }

  const llvm::Loop& loop_;
  const Controllers& controllers_;
  std::size_t done_ = 0;
};

}  // namespace

LoopState state_of(const llvm::Loop& loop, const Controllers& controllers) {
  StateSlice slice(loop, controllers);
  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (llvm::BasicBlock* block : exiting) slice.include(block->getTerminator());
  const bool observes = llvm::any_of(slice.members, [](const Instruction* member) { return is_observed(*member); });
  LoopState state{observes ? ends_by_memory : ends_by_itself};
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (is_wait(&instruction) && operation_of(llvm::cast<llvm::CallInst>(instruction)) == sync_yield)
        state.traits |= yields;
      if (!observes || !affects_others(instruction)) continue;
      // It may keep a count of its own in memory.
      if (calls_untrusted_code(instruction) && may_store(*llvm::cast<llvm::CallInst>(instruction).getCalledFunction()))
        return {};
      slice.include(&instruction);
    }
  }
  for (Instruction* member : slice.members) {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(member);
    if (phi != nullptr && phi->getParent() == loop.getHeader()) state.carried.push_back(phi);
    const bool is_used = llvm::any_of(
        member->users(), [&](llvm::User* user) { return slice.members.contains(llvm::cast<Instruction>(user)); });
    if (is_observed(*member) && is_used && !only_accumulates(*member)) state.observed.push_back(member);
  }
  return state;
}

}  // namespace simgpu::sim
