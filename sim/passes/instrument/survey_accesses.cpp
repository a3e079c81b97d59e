#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/provenance.hpp"

namespace simgpu::sim {
namespace {

Usage& usage_through(Unit& unit, const llvm::Value* root) {
  KernelImage& image = unit.image;
  if (const auto placed = unit.placed.find(root); placed != unit.placed.end())
    return image.variables[placed->second].usage;
  const auto bounds = bounds_of(unit, root);
  if (!bounds) return image.other_usage;
  const std::size_t parameters = image.parameter_usage.size();
  return *bounds < parameters ? image.parameter_usage[*bounds] : image.held_pointers[*bounds - parameters].usage;
}

bool may_signal(const Unit& unit, const Mark& mark) {
  if (!mark.has(is_atomic | is_volatile) || (spaces_of(unit, mark.pointer()) & fences_global) == 0) return false;
  const auto* access = mark.access<llvm::Instruction>();
  return mark.has(is_volatile) || mark.order() != order_relaxed || access == nullptr ||
         llvm::getAtomicSyncScopeID(access) == llvm::SyncScope::System;
}

/// The reads that may wait for a change: the atomic and volatile ones, and the plain ones of a loop that polls.
llvm::DenseSet<const llvm::Value*> polling_reads(llvm::Function& function) {
  llvm::LoopInfo loops;  // it stays empty for the many kernels that never poll
  llvm::DenseSet<const llvm::Loop*> polling;
  for (const auto* call : compiler::collect<llvm::CallInst>(function)) {
    if (!is_wait(call) || operation_of(*call) != sync_yield) continue;
    if (polling.empty()) loops.analyze(llvm::DominatorTree(function));
    polling.insert(loops.getLoopFor(call->getParent()));
  }
  llvm::DenseSet<const llvm::Value*> reads;
  for (const Mark mark : marks_in(function)) {
    const bool may_poll =
        mark.has(is_atomic | is_volatile) || polling.contains(loops.getLoopFor(mark.call()->getParent()));
    if (may_poll && mark.kind() != AccessKind::write && !mark.has(is_unused)) reads.insert(mark.call());
  }
  return reads;
}

}  // namespace

void survey_accesses(Unit& unit) {
  unit.image.parameter_usage.resize(unit.signature.parameters.size());
  if (unit.frees && !unit.speculates()) unit.image.other_usage |= {.is_written = true, .is_used = true};
  for (llvm::Function* function : unit.functions()) {
    const auto polls = polling_reads(*function);
    for (const Mark mark : marks_in(*function)) {
      const bool signals = may_signal(unit, mark);
      Usage usage = usage_of(mark);
      usage.has_flags = polls.contains(mark.call()) || signals;
      llvm::SmallVector<const llvm::Value*> roots;
      llvm::getUnderlyingObjects(mark.pointer(), roots, nullptr, 0);
      for (const llvm::Value* root : roots) usage_through(unit, root) |= usage;
      unit.image.may_signal |= signals;
    }
  }
}

}  // namespace simgpu::sim
