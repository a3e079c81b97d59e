#include <llvm/Analysis/ValueTracking.h>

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

}  // namespace

void survey_accesses(Unit& unit) {
  unit.image.parameter_usage.resize(unit.signature.parameters.size());
  if (unit.frees && !unit.speculates()) unit.image.other_usage |= {.is_written = true, .is_used = true};
  for (llvm::Function* function : unit.functions()) {
    for (const Mark mark : marks_in(*function)) {
      llvm::SmallVector<const llvm::Value*> roots;
      llvm::getUnderlyingObjects(mark.pointer(), roots, nullptr, 0);
      for (const llvm::Value* root : roots) usage_through(unit, root) |= usage_of(mark);
      unit.image.may_signal |= may_signal(unit, mark);
    }
  }
}

}  // namespace simgpu::sim
