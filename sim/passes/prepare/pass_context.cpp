#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

void pass_context(Unit& unit) {
  Builder builder(unit.ir.getContext());
  std::vector<std::pair<llvm::Function*, llvm::Function*>> replacements;
  for (llvm::Function* old : unit.functions()) {
    llvm::Function* function = compiler::with_more_parameters(*old, {builder.getPtrTy(), builder.getInt64Ty()});
    compiler::mark_not_captured(*function->getArg(old->arg_size()));
    if (old == unit.item) unit.item = function;
    replacements.emplace_back(old, function);
  }
  for (const auto& [old, function] : replacements) compiler::redirect_calls(*old, *function, 2);
}

}  // namespace simgpu::sim
