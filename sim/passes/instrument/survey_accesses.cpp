#include <llvm/Analysis/ValueTracking.h>

#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

Usage& usage_of(Unit& unit, const llvm::Value* root) {
  if (const auto placed = unit.placed.find(root); placed != unit.placed.end())
    return unit.image.variables[placed->second].usage;
  const auto parameter = parameter_of(unit, root);
  return parameter ? unit.image.parameter_usage[*parameter] : unit.image.other_usage;
}

}  // namespace

void survey_accesses(Unit& unit) {
  unit.image.parameter_usage.resize(unit.signature.parameters.size());
  for (llvm::Function* function : unit.functions()) {
    for (const Mark mark : marks_in(*function)) {
      const auto* size = llvm::dyn_cast<llvm::ConstantInt>(mark.size());
      const auto shift =
          std::countr_zero((size != nullptr ? size->getZExtValue() : 1) | mark.alignment() | 1U << Usage{}.shift);
      llvm::SmallVector<const llvm::Value*> roots;
      llvm::getUnderlyingObjects(mark.pointer(), roots, nullptr, 0);
      for (const llvm::Value* root : roots)
        usage_of(unit, root) |= {mark.kind() != AccessKind::read, static_cast<std::uint8_t>(shift), true};
    }
  }
}

}  // namespace simgpu::sim
