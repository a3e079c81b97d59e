#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <llvm/ADT/SetVector.h>
#include "abi/abi.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/scopes.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

using Variables = llvm::SmallSetVector<llvm::AllocaInst*, 4>;

llvm::SmallVector<llvm::Value*> roots_of(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> roots;
  llvm::getUnderlyingObjects(pointer, roots, nullptr, 0);
  return llvm::to_vector(
      llvm::map_range(roots, [](const llvm::Value* root) { return const_cast<llvm::Value*>(root); }));
}

/// The variables that a pointer which is loaded from memory may lead to.
Variables stored_variables(llvm::Function& function) {
  Variables stored;
  for (const auto* store : compiler::collect<llvm::StoreInst>(function)) {
    if (!store->getValueOperand()->getType()->isPointerTy()) continue;
    for (llvm::Value* root : roots_of(store->getValueOperand())) {
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(root)) stored.insert(variable);
    }
  }
  return stored;
}

void guard_scope(Unit& unit, const Mark& mark, const Variables& stored) {
  Variables ended;
  const auto consider = [&](llvm::AllocaInst* variable) {
    if (!is_in_scope(*variable, *mark.call())) ended.insert(variable);
  };
  for (llvm::Value* root : roots_of(mark.pointer())) {
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(root)) consider(variable);
    if (llvm::isa<llvm::LoadInst>(root) && !argument_offset_of(unit, root)) llvm::for_each(stored, consider);
  }
  if (ended.empty()) return;
  Builder builder(mark.call());
  llvm::Value* address = builder.CreatePtrToInt(mark.pointer(), builder.getInt64Ty());
  llvm::Value* has_ended = builder.getFalse();
  for (llvm::AllocaInst* variable : ended) {
    llvm::Value* difference = builder.CreateXor(address, builder.CreatePtrToInt(variable, builder.getInt64Ty()));
    has_ended =
        builder.CreateOr(builder.CreateIsNull(builder.CreateLShr(difference, arenas.front().slot_shift)), has_ended);
  }
  builder.SetInsertPoint(rarely(has_ended, mark.call()));
  call_service<Service::out_of_scope>(builder, unit.add_site(*mark.call(), {.access = mark.kind()}), address,
                                      mark.size());
}

/// A struct may be assigned to itself, so two ranges that are the same are no finding.
void guard_overlap(llvm::MemCpyInst* copy) {
  const auto target = mark_of(copy->getRawDest());
  const auto source = mark_of(copy->getRawSource());
  if (!target || !source) return;
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(target->size());
  if (fixed != nullptr && fixed->getZExtValue() <= std::min(target->alignment(), source->alignment())) return;
  const llvm::Value* root = llvm::getUnderlyingObject(target->pointer(), 0);
  const llvm::Value* other = llvm::getUnderlyingObject(source->pointer(), 0);
  if (root != other && llvm::isa<llvm::AllocaInst>(root) && llvm::isa<llvm::AllocaInst>(other)) return;
  Builder builder(copy);
  llvm::Value* to = builder.CreatePtrToInt(target->pointer(), builder.getInt64Ty());
  llvm::Value* from = builder.CreatePtrToInt(source->pointer(), builder.getInt64Ty());
  llvm::Value* distance =
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, builder.CreateSub(to, from), builder.getFalse());
  builder.SetInsertPoint(rarely(
      builder.CreateAnd(builder.CreateIsNotNull(distance), builder.CreateICmpULT(distance, target->size())), copy));
  call_service<Service::overlapping_copy>(builder, {}, to, from, target->size());
  // The launch goes on, and the host's memcpy must not meet the overlap.
  builder.SetInsertPoint(copy);
  llvm::CallInst* move = builder.CreateMemMove(copy->getRawDest(), copy->getDestAlign(), copy->getRawSource(),
                                               copy->getSourceAlign(), copy->getLength(), copy->isVolatile());
  move->copyMetadata(*copy);
  copy->eraseFromParent();
}

}  // namespace

void guard_accesses(Unit& unit) {
  if (!unit.checked) return;
  for (llvm::Function* function : unit.functions()) {
    for (auto* copy : compiler::collect<llvm::MemCpyInst>(*function)) guard_overlap(copy);
    const auto variables = compiler::collect<llvm::AllocaInst>(*function);
    if (variables.empty()) continue;
    const Variables stored = stored_variables(*function);
    for (const Mark mark : marks_in(*function)) guard_scope(unit, mark, stored);
    for (llvm::AllocaInst* variable : variables) variable->setDebugLoc({});  // a debugger would stop at each
  }
}

}  // namespace simgpu::sim
