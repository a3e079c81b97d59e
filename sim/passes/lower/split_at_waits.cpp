// LLVM's coroutines would cost an indirect call for each turn, and could not share work between work-items. This state
// machine is inlined into the loop over them.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "abi/abi.hpp"
#include "abi/sync_operation.h"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::sim {
namespace {

/// Gives the function a first block with all that is the same for the whole group, which no frame then has to hold.
llvm::BasicBlock* make_prologue(llvm::Function& function) {
  llvm::BasicBlock* prologue = &function.front();
  prologue->splitBasicBlock(prologue->begin());
  const auto is_uniform = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    return instruction != nullptr ? instruction->getParent() == prologue : value != function.arg_end() - 1;
  };
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    if (block == prologue) continue;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      const bool movable = llvm::isa<llvm::LoadInst>(instruction)
                               ? instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load)
                               : llvm::isSafeToSpeculativelyExecute(&instruction);
      const bool is_needed = llvm::isa<llvm::AllocaInst>(instruction) || instruction.hasMetadata(every_turn_note);
      if (!is_needed && (!movable || !llvm::all_of(instruction.operands(), is_uniform))) continue;
      instruction.moveBefore(prologue->getTerminator());
      instruction.setDebugLoc({});
    }
  }
  return prologue;
}

std::uint32_t flags_of(const llvm::CallInst& wait) {
  const std::uint32_t operation = operation_of(wait);
  const auto* given =
      llvm::dyn_cast<llvm::ConstantInt>(wait.getArgOperand(is_call_of(&wait, primitive::barrier) ? 0 : 1));
  if (operation == sync_barrier && given != nullptr) return static_cast<std::uint32_t>(given->getZExtValue());
  const bool is_partial = operation == sync_warp && (given == nullptr || !given->isMinusOne());
  return fences_local | fences_global | (is_partial ? has_partial_mask : 0);
}

void split_at(Unit& unit, llvm::CallInst* wait, llvm::SwitchInst* dispatch) {
  const std::uint32_t operation = operation_of(*wait);
  Builder builder(wait);
  llvm::ConstantInt* state = builder.getInt32(unit.add_site(*wait, {.operation = operation, .flags = flags_of(*wait)}));
  if (operation > sync_barrier) {
    builder.CreateStore(wait->getArgOperand(1), mailbox_member(builder, offsetof(Mailbox, mask)));
    builder.CreateStore(wait->getArgOperand(2), mailbox_member(builder, offsetof(Mailbox, value)));
    builder.CreateStore(wait->getArgOperand(3), mailbox_member(builder, offsetof(Mailbox, operand)));
  }
  llvm::BasicBlock* before = wait->getParent();
  dispatch->addCase(state, before->splitBasicBlock(wait));
  builder.SetInsertPoint(before->getTerminator());
  builder.CreateRet(state);
  before->back().eraseFromParent();

  builder.SetInsertPoint(wait);
  compiler::replace(wait, wait->use_empty() ? nullptr
                                            : builder.CreateLoad(wait->getType(),
                                                                 mailbox_member(builder, offsetof(Mailbox, result))));
}

/// A use that its value no longer dominates can be reached by resuming, so it takes the value from the frame.
void keep_in_frame(Unit& unit) {
  const llvm::DominatorTree dominators(*unit.item);
  const llvm::DataLayout& layout = unit.ir.getDataLayout();
  const llvm::Align most_needed(8);
  llvm::Value* frame = unit.item->getArg(0);
  for (auto* value : compiler::collect<llvm::Instruction>(*unit.item)) {
    std::vector<llvm::Use*> stranded;
    for (llvm::Use& use : value->uses()) {
      if (!dominators.dominates(value, use)) stranded.push_back(&use);
    }
    const auto after = stranded.empty() ? std::nullopt : value->getInsertionPointAfterDef();
    if (!after) continue;
    const llvm::Align alignment = std::min(layout.getABITypeAlign(value->getType()), most_needed);
    const std::uint64_t offset = round_up(unit.image.frame_bytes, alignment.value());
    unit.image.frame_bytes = offset + layout.getTypeStoreSize(value->getType());

    Builder builder(&**after);
    const auto slot = [&] { return builder.CreatePtrAdd(frame, builder.getInt64(offset)); };
    builder.CreateAlignedStore(value, slot(), alignment);
    llvm::DenseMap<llvm::BasicBlock*, llvm::Value*> at_end;  // a phi must get one value from one block
    for (llvm::Use* use : stranded) {
      auto* user = llvm::cast<llvm::Instruction>(use->getUser());
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      llvm::Value* fresh = nullptr;
      llvm::Value*& loaded = phi != nullptr ? at_end[phi->getIncomingBlock(*use)] : fresh;
      builder.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(*use)->getTerminator() : user);
      if (loaded == nullptr) loaded = builder.CreateAlignedLoad(value->getType(), slot(), alignment);
      use->set(loaded);
    }
  }
  unit.image.frame_bytes = round_up(unit.image.frame_bytes, most_needed.value());
}

}  // namespace

void split_at_waits(Unit& unit) {
  if (!unit.image.suspends) return;
  llvm::BasicBlock* prologue = make_prologue(*unit.item);
  llvm::Instruction* jump = prologue->getTerminator();
  llvm::SwitchInst* dispatch = Builder(jump).CreateSwitch(unit.item->getArg(1), jump->getSuccessor(0));
  jump->eraseFromParent();
  for (auto* call : compiler::collect<llvm::CallInst>(*unit.item)) {
    if (is_wait(call)) split_at(unit, call, dispatch);
  }
  keep_in_frame(unit);
}

}  // namespace simgpu::sim
