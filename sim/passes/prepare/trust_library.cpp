#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/prepare/call_graph.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

bool handles_pointers(const llvm::Function& function) {
  return llvm::any_of(function.getFunctionType()->subtypes(),
                      [](const llvm::Type* type) { return type->isPointerTy(); });
}

bool is_harmless(const llvm::CallInst* call) {
  const llvm::Function* callee = call->getCalledFunction();
  return callee->isIntrinsic() || callee->hasFnAttribute(trusted_attribute);
}

}  // namespace

// Trusted code uses host addresses and all other code virtual ones, so no pointer may pass between them.
void trust_library(Unit& unit) {
  for (llvm::Function* function : callees_first(unit.ir)) {
    if (!compiler::is_library(*function)) continue;
    for (auto* call : compiler::collect<llvm::CallInst>(*function)) {
      const llvm::Function* callee = call->getCalledFunction();
      llvm::InlineFunctionInfo unused;
      if (!callee->isDeclaration() && handles_pointers(*callee))
        llvm::InlineFunction(*call, unused, false, nullptr, false);
    }
    if (!handles_pointers(*function) && llvm::all_of(compiler::collect<llvm::CallInst>(*function), is_harmless)) {
      function->addFnAttr(trusted_attribute);
    }
  }
  compiler::remove_unused(unit.ir);
}

}  // namespace simgpu::sim
