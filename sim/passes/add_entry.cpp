#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "runtime/abi.hpp"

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
  if (unit.counts_steps) {  // a work-item that ends is progress
    llvm::Value* steps = builder.CreatePtrAdd(entry.getArg(context), builder.getInt64(offsetof(Context, steps)));
    llvm::Value* full = load_fixed(builder, builder.getInt64Ty(), entry.getArg(context), offsetof(Context, max_steps));
    llvm::Value* ended = builder.CreateICmpEQ(next, builder.getInt32(state_done));
    builder.CreateStore(builder.CreateSelect(ended, full, builder.CreateLoad(builder.getInt64Ty(), steps)), steps);
  }
  return next;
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

  auto* start = llvm::BasicBlock::Create(builder.getContext(), "", entry);
  auto* loop = llvm::BasicBlock::Create(builder.getContext(), "", entry);
  auto* end = llvm::BasicBlock::Create(builder.getContext(), "", entry);
  builder.SetInsertPoint(start);
  llvm::Value* total = builder.CreateZExt(entry->getArg(count), builder.getInt64Ty());
  builder.CreateBr(loop);

  builder.SetInsertPoint(loop);
  llvm::PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  llvm::Value* listed =
      builder.CreateLoad(builder.getInt16Ty(), builder.CreateGEP(builder.getInt16Ty(), entry->getArg(items), index));
  llvm::CallInst* call = run_item(unit, builder, *entry, builder.CreateZExt(listed, builder.getInt64Ty()));
  llvm::Value* following = builder.CreateAdd(index, builder.getInt64(1));
  index->addIncoming(builder.getInt64(0), start);
  index->addIncoming(following, loop);
  builder.CreateCondBr(builder.CreateICmpULT(following, total), loop, end);
  Builder(end).CreateRetVoid();

  llvm::InlineFunctionInfo unused;
  llvm::InlineFunction(*call, unused, false, nullptr, false);
  std::exchange(unit.item, nullptr)->eraseFromParent();
  if (unit.debug) pose_as_kernel(*entry);
}

}  // namespace simgpu::sim
