// Plain accesses that another work-item could come between are a race in any schedule. So only the order of atomics
// and flags can lead a kernel along another path, and a point before each of them stands for all others, fences too.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "abi/abi.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

void add_point(llvm::Instruction* before) {
  Builder builder(before);
  llvm::Value* place = builder.CreatePtrAdd(context_of(builder), builder.getInt64(offsetof(Context, preemptions)));
  llvm::Value* bits = builder.CreateLoad(builder.getInt64Ty(), place);
  builder.CreateStore(
      builder.CreateIntrinsic(llvm::Intrinsic::fshr, {bits->getType()}, {bits, bits, builder.getInt64(1)}), place);
  builder.SetInsertPoint(rarely(builder.CreateTrunc(bits, builder.getInt1Ty()), before));
  yield(builder, sync_preempted);
}

}  // namespace

void add_preemptions(Unit& unit) {
  if (unit.image.hooks == Hooks::traffic) return;
  if (!unit.checked || unit.speculates()) return;
  std::vector<Mark> strong = marks_in(*unit.item);
  std::erase_if(
      strong, [&](const Mark& mark) { return !mark.has(is_atomic | is_flag) || spaces_of(unit, mark.pointer()) == 0; });
  if (llvm::all_of(strong, [](const Mark& mark) { return mark.kind() == AccessKind::write || mark.has(is_unused); }))
    return;
  const llvm::DominatorTree dominators(*unit.item);
  const llvm::LoopInfo loops(dominators);
  // With one such access each, the work-items' turns are all the order that there is.
  if (strong.size() == 1 && loops.getLoopFor(strong.front().call()->getParent()) == nullptr) return;

  llvm::SetVector<llvm::Instruction*> points;
  for (const Mark& mark : strong) {
    const llvm::Loop* loop = loops.getLoopFor(mark.call()->getParent());
    // A loop that only waits lets others run as it is, and what matters is who comes to it first.
    if (loop == nullptr || !mark.has(polls) || (mark.has(compares) && mark.has(merges))) {
      points.insert(mark.call());
      continue;
    }
    for (llvm::BasicBlock* entry : llvm::predecessors(loop->getHeader())) {
      if (!loop->contains(entry)) points.insert(entry->getTerminator());
    }
  }
  llvm::for_each(points, add_point);
  unit.image.preempts = unit.image.suspends = true;
}

}  // namespace simgpu::sim
