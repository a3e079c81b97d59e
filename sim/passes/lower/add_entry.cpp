#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "abi/abi.hpp"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// The parameters of `Entry`.
enum : std::uint8_t { context, frames, states, items, count };

llvm::CallInst* run_item(Unit& unit, Builder& builder, llvm::Function& entry, llvm::Value* item) {
  llvm::Value* frame =
      builder.CreatePtrAdd(entry.getArg(frames), builder.CreateMul(item, builder.getInt64(unit.image.frame_bytes)));
  llvm::Value* cell = builder.CreateGEP(builder.getInt32Ty(), entry.getArg(states), item);
  llvm::Value* state = builder.getInt32(state_start);
  if (unit.image.suspends) state = builder.CreateLoad(builder.getInt32Ty(), cell);
  llvm::CallInst* next = builder.CreateCall(unit.item, {frame, state, entry.getArg(context), item});
  if (unit.image.suspends) builder.CreateStore(next, cell);
  if (unit.counts_steps && !unit.speculates()) {  // a work-item that ends is progress
    llvm::Value* steps = builder.CreatePtrAdd(entry.getArg(context), builder.getInt64(offsetof(Context, steps)));
    llvm::Value* full =
        load_fixed(builder, builder.getInt64Ty(), entry.getArg(context), offsetof(Context, first_steps));
    llvm::Value* ended = builder.CreateICmpEQ(next, builder.getInt32(state_done));
    builder.CreateStore(builder.CreateSelect(ended, full, builder.CreateLoad(builder.getInt64Ty(), steps)), steps);
    llvm::Value* flag =
        builder.CreatePtrAdd(entry.getArg(context), builder.getInt64(offsetof(Context, has_progressed)));
    builder.CreateStore(builder.CreateSelect(ended, builder.getInt8(1), builder.CreateLoad(builder.getInt8Ty(), flag)),
                        flag);
  }
  return next;
}

/// Runs at least once.
class Loop {
 public:
  Loop(Builder& builder, llvm::Value* trips)
      : builder_(builder), trips_(builder.CreateZExt(trips, builder.getInt64Ty())) {
    llvm::BasicBlock* before = builder.GetInsertBlock();
    auto* body = llvm::BasicBlock::Create(builder.getContext(), "", before->getParent());
    builder.CreateBr(body);
    builder.SetInsertPoint(body);
    index = builder.CreatePHI(builder.getInt64Ty(), 2);
    index->addIncoming(builder.getInt64(0), before);
  }

  /// Returns the branch that repeats it.
  llvm::Instruction* close() {
    llvm::Value* next = builder_.CreateNUWAdd(index, builder_.getInt64(1));
    index->addIncoming(next, builder_.GetInsertBlock());
    auto* after = llvm::BasicBlock::Create(builder_.getContext(), "", index->getFunction());
    llvm::Instruction* branch = builder_.CreateCondBr(builder_.CreateICmpULT(next, trips_), index->getParent(), after);
    builder_.SetInsertPoint(after);
    return branch;
  }

  llvm::PHINode* index = nullptr;

 private:
  Builder& builder_;
  llvm::Value* trips_;
};

void inline_item(llvm::CallInst* call) {
  llvm::InlineFunctionInfo unused;
  llvm::InlineFunction(*call, unused, false, nullptr, false);
}

void run_listed(Unit& unit, Builder& builder, llvm::Function& entry) {
  Loop loop(builder, entry.getArg(count));
  llvm::Value* listed = builder.CreateLoad(builder.getInt16Ty(),
                                           builder.CreateGEP(builder.getInt16Ty(), entry.getArg(items), loop.index));
  llvm::CallInst* call = run_item(unit, builder, entry, builder.CreateZExt(listed, builder.getInt64Ty()));
  loop.close();
  builder.CreateRetVoid();
  // LLVM would move a part of each check before the loop, and so many live values take it quadratic time.
  constexpr unsigned longest_inlined = 4000;
  if (unit.debug || unit.item->getInstructionCount() <= longest_inlined) return inline_item(call);
  unit.item->setLinkage(llvm::GlobalValue::InternalLinkage);
  unit.item->addFnAttr(llvm::Attribute::NoInline);
  unit.item->addParamAttr(2, llvm::Attribute::NoAlias);
  unit.item->addDereferenceableParamAttr(2, sizeof(Context));
}

/// Tells the vectoriser that work-items do not depend on each other in the accesses that no other loop has.
void mark_parallel(llvm::Function& entry, llvm::Instruction& branch) {
  llvm::LLVMContext& own = entry.getContext();
  llvm::MDNode* accesses = llvm::MDNode::getDistinct(own, {});
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) &&
        !instruction.hasMetadata(llvm::LLVMContext::MD_access_group))
      instruction.setMetadata(llvm::LLVMContext::MD_access_group, accesses);
  }
  llvm::MDNode* loop = llvm::MDNode::getDistinct(
      own, {nullptr, llvm::MDNode::get(own, {llvm::MDString::get(own, "llvm.loop.parallel_accesses"), accesses})});
  loop->replaceOperandWith(0, loop);
  branch.setMetadata(llvm::LLVMContext::MD_loop, loop);
}

/// Ends the builder's block with a loop that makes the `turn` of every work-item, and then goes to `next`.
void loop_over_ids(Unit& unit, Builder& builder, llvm::BasicBlock* next,
                   llvm::function_ref<llvm::CallInst*(llvm::Value* item)> turn) {
  llvm::Function& entry = *next->getParent();
  const auto size = [&](std::size_t axis) {  // 16 bits hold it, which shows that an id cannot overflow
    llvm::Value* low =
        load_fixed(builder, builder.getInt16Ty(), entry.getArg(context), offsetof(Context, group_size) + 4 * axis);
    return builder.CreateZExt(low, builder.getInt64Ty());
  };
  const std::array sizes{size(0), size(1), size(2)};
  Loop z(builder, sizes[2]);
  Loop y(builder, sizes[1]);
  Loop x(builder, sizes[0]);
  llvm::Value* row = builder.CreateAdd(builder.CreateMul(z.index, sizes[1]), y.index);
  llvm::CallInst* call = turn(builder.CreateAdd(builder.CreateMul(row, sizes[0]), x.index));
  llvm::Instruction* repeat = x.close();
  y.close();
  z.close();
  builder.CreateBr(next);
  inline_item(call);
  const std::array ids{x.index, y.index, z.index};
  for (auto* id : compiler::collect<llvm::CallInst>(entry)) {
    if (!is_call_of(id, primitive::local_id)) continue;
    const auto axis = llvm::cast<llvm::ConstantInt>(id->getArgOperand(0))->getZExtValue();
    compiler::replace(id, Builder(id).CreateTrunc(ids.at(axis), id->getType()));
  }
  // Work-items that never wait share one copy of their private arrays, and atomics have become plain accesses.
  if ((unit.image.private_bytes == 0 || unit.image.suspends) && !unit.has_atomics) mark_parallel(entry, *repeat);
}

llvm::BasicBlock* make_exit(llvm::Function& entry) {
  auto* exit = llvm::BasicBlock::Create(entry.getContext(), "", &entry);
  Builder(exit).CreateRetVoid();
  return exit;
}

/// Runs the whole group to its end, with a loop for each state. Every work-item of a turn begins with the uniform frame
/// that the last turn has left, so the optimiser finds that its values do not change within the loop.
void run_in_lockstep(Unit& unit, Builder& builder, llvm::Function& entry) {
  const std::uint64_t bytes = unit.uniform_frame_bytes;
  llvm::Type* frame_type = llvm::ArrayType::get(builder.getInt8Ty(), bytes);
  llvm::Value* before = builder.CreateAlloca(frame_type);
  llvm::Value* own = builder.CreateAlloca(frame_type);
  llvm::Value* state = builder.CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(state_start), state);
  builder.CreateMemSet(own, builder.getInt8(0), bytes, {});
  auto* dispatch = llvm::BasicBlock::Create(entry.getContext(), "", &entry);
  builder.CreateBr(dispatch);
  builder.SetInsertPoint(dispatch);
  builder.CreateMemCpy(before, {}, own, {}, bytes);
  llvm::BasicBlock* exit = make_exit(entry);
  llvm::SwitchInst* choice = builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), state), exit);
  unit.wait_states.push_back(state_start);
  for (const std::uint32_t from : unit.wait_states) {
    builder.SetInsertPoint(llvm::BasicBlock::Create(entry.getContext(), "", &entry));
    choice->addCase(builder.getInt32(from), builder.GetInsertBlock());
    loop_over_ids(unit, builder, dispatch, [&](llvm::Value* item) {
      builder.CreateMemCpy(own, {}, before, {}, bytes);
      llvm::CallInst* next =
          builder.CreateCall(unit.item, {entry.getArg(frames), builder.getInt32(from), entry.getArg(context), item});
      builder.CreateStore(next, state);
      return next;
    });
  }
  for (llvm::CallInst* call : compiler::calls_of(unit.ir, primitive::uniform_frame)) {
    if (call->getFunction() == &entry) compiler::replace(call, own);
  }
  static_assert(state_done == UINT32_MAX);
  builder.SetInsertPoint(exit->getTerminator());
  builder.CreateMemSet(entry.getArg(states), builder.getInt8(UINT8_MAX),
                       builder.CreateMul(entry.getArg(count), builder.getInt32(sizeof state_done)), {});
}

/// The kernel has been inlined with no call site, so its lines are the entry's own.
void pose_as_kernel(llvm::Function& entry) {
  for (const llvm::Instruction& instruction : llvm::instructions(entry)) {
    if (const llvm::DILocation* at = instruction.getDebugLoc())
      entry.setSubprogram(at->getInlinedAtScope()->getSubprogram());
  }
  llvm::DISubprogram* kernel = entry.getSubprogram();
  if (kernel == nullptr) return;
  // The checks have line 0, which a debugger steps through.
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    if (!instruction.getDebugLoc()) instruction.setDebugLoc(llvm::DILocation::get(entry.getContext(), 0, 0, kernel));
  }
  for (llvm::Function& function : *entry.getParent()) function.setUWTableKind(llvm::UWTableKind::Default);
}

}  // namespace

void add_entry(Unit& unit) {
  if (!unit.debug) llvm::StripDebugInfo(unit.ir);
  Builder builder(unit.ir.getContext());
  llvm::Type* pointer = builder.getPtrTy();
  auto* type =
      llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer, pointer, builder.getInt32Ty()}, false);
  if (llvm::GlobalValue* namesake = unit.ir.getNamedValue(entry_symbol)) namesake->setName("");
  auto* entry = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, entry_symbol, unit.ir);
  entry->setDoesNotThrow();
  for (const unsigned parameter : {context, frames, states, items})
    entry->addParamAttr(parameter, llvm::Attribute::NoAlias);
  entry->addDereferenceableParamAttr(context, sizeof(Context));

  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", entry));
  if (unit.runs_in_lockstep) {
    run_in_lockstep(unit, builder, *entry);
  } else if (unit.loops_over_ids()) {
    loop_over_ids(unit, builder, make_exit(*entry),
                  [&](llvm::Value* item) { return run_item(unit, builder, *entry, item); });
  } else {
    run_listed(unit, builder, *entry);
  }
  if (llvm::Function* item = std::exchange(unit.item, nullptr); item->use_empty()) item->eraseFromParent();
  if (unit.debug) pose_as_kernel(*entry);
}

}  // namespace simgpu::sim
