// LLVM's coroutines would cost an indirect call for each turn, and could not share work between work-items. This state
// machine is inlined into the loop over them.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/abi.hpp"
#include "abi/sync_operation.h"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::sim {
namespace {

/// Gives the function a first block with all that is the same for the whole group, which no frame then has to hold.
/// In lockstep it also has what follows from the work-item's ids, since the vectoriser must see that.
llvm::BasicBlock* make_prologue(llvm::Function& function, bool in_lockstep) {
  llvm::BasicBlock* prologue = &function.front();
  prologue->splitBasicBlock(prologue->begin());
  const auto is_uniform = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    return instruction != nullptr ? instruction->getParent() == prologue
                                  : in_lockstep || value != function.arg_end() - 1;
  };
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    if (block == prologue) continue;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      const bool movable = llvm::isa<llvm::LoadInst>(instruction)
                               ? instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load)
                               : llvm::isSafeToSpeculativelyExecute(&instruction);
      const bool is_needed = llvm::isa<llvm::AllocaInst>(instruction) || instruction.hasMetadata(every_turn_note) ||
                             (in_lockstep && is_call_of(&instruction, primitive::local_id));
      if (!is_needed && (!movable || !llvm::all_of(instruction.operands(), is_uniform))) continue;
      instruction.moveBefore(*prologue, prologue->getTerminator()->getIterator());
      instruction.setDebugLoc({});
    }
  }
  return prologue;
}

/// The checks take a barrier's flags from its site. So one whose flags only the running kernel knows gets a copy for
/// each value that fences less than both spaces.
void copy_for_each_fence(llvm::CallInst* barrier) {
  llvm::Value* given = barrier->getArgOperand(0);
  if (llvm::isa<llvm::ConstantInt>(given)) return;
  for (std::uint32_t flags = 0; flags < (fences_local | fences_global); ++flags) {
    Builder builder(barrier);
    llvm::Instruction* equal = nullptr;
    llvm::Instruction* other = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(builder.CreateICmpEQ(given, builder.getInt32(flags)), barrier, &equal, &other);
    builder.SetInsertPoint(equal);
    builder.Insert(barrier->clone())->setOperand(0, builder.getInt32(flags));
    barrier->moveBefore(*other->getParent(), other->getIterator());
  }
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
  unit.wait_states.push_back(static_cast<std::uint32_t>(state->getZExtValue()));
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

/// Gives a value its place, and returns the address of that. In lockstep, the work-items' copies of one value are an
/// array, and a uniform one has a single copy.
llvm::Value* make_slot(Unit& unit, const llvm::Instruction& value, llvm::Align alignment) {
  const bool is_uniform = value.hasMetadata(uniform_note);
  std::uint64_t& used = is_uniform ? unit.uniform_frame_bytes : unit.image.frame_bytes;
  const std::uint64_t size = unit.ir.getDataLayout().getTypeAllocSize(value.getType());
  const std::uint64_t offset = round_up(used, alignment.value());
  used = offset + size;
  Builder builder(unit.item->front().getTerminator());
  llvm::Value* place = builder.getInt64(offset);
  if (is_uniform)
    return builder.CreatePtrAdd(call_named(builder, primitive::uniform_frame, builder.getPtrTy(), {}), place);
  if (unit.runs_in_lockstep) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      llvm::Value* items =
          load_fixed(builder, builder.getInt32Ty(), context_of(builder), offsetof(Context, group_size) + 4 * axis);
      place = builder.CreateMul(place, builder.CreateZExt(items, builder.getInt64Ty()));
    }
    place = builder.CreateAdd(place, builder.CreateMul(item_of(builder), builder.getInt64(size)));
  }
  return builder.CreatePtrAdd(unit.item->getArg(0), place);
}

/// A use that its value no longer dominates can be reached by resuming, so it takes the value from the frame.
void keep_in_frame(Unit& unit) {
  const llvm::DominatorTree dominators(*unit.item);
  const llvm::DataLayout& layout = unit.ir.getDataLayout();
  const llvm::Align most_needed(8);
  for (auto* value : compiler::collect<llvm::Instruction>(*unit.item)) {
    std::vector<llvm::Use*> stranded;
    for (llvm::Use& use : value->uses()) {
      if (!dominators.dominates(value, use)) stranded.push_back(&use);
    }
    const auto after = stranded.empty() ? std::nullopt : value->getInsertionPointAfterDef();
    if (!after) continue;
    const llvm::Align alignment = std::min(layout.getABITypeAlign(value->getType()), most_needed);
    llvm::Value* slot = make_slot(unit, *value, alignment);
    Builder builder(&**after);
    // An address that is computed for every turn would be paid for in those that do not use it.
    const auto address = [&] { return builder.Insert(llvm::cast<llvm::Instruction>(slot)->clone()); };
    builder.CreateAlignedStore(value, address(), alignment);
    llvm::DenseMap<llvm::BasicBlock*, llvm::Value*> at_end;  // a phi must get one value from one block
    for (llvm::Use* use : stranded) {
      auto* user = llvm::cast<llvm::Instruction>(use->getUser());
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      llvm::Value* fresh = nullptr;
      llvm::Value*& loaded = phi != nullptr ? at_end[phi->getIncomingBlock(*use)] : fresh;
      builder.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(*use)->getTerminator() : user);
      if (loaded == nullptr) loaded = builder.CreateAlignedLoad(value->getType(), address(), alignment);
      use->set(loaded);
    }
  }
  unit.image.frame_bytes = round_up(unit.image.frame_bytes, most_needed.value());
}

}  // namespace

void split_at_waits(Unit& unit) {
  if (!unit.image.suspends) return;
  if (unit.checked) llvm::for_each(compiler::calls_of(unit.ir, primitive::barrier), copy_for_each_fence);
  llvm::BasicBlock* prologue = make_prologue(*unit.item, unit.runs_in_lockstep);
  llvm::Instruction* jump = prologue->getTerminator();
  llvm::SwitchInst* dispatch = Builder(jump).CreateSwitch(unit.item->getArg(1), jump->getSuccessor(0));
  jump->eraseFromParent();
  for (auto* call : compiler::collect<llvm::CallInst>(*unit.item)) {
    if (is_wait(call)) split_at(unit, call, dispatch);
  }
  keep_in_frame(unit);
}

}  // namespace simgpu::sim
