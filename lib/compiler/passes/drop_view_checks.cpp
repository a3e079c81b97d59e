#include <llvm/IR/Constants.h>

#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {

void drop_view_checks(llvm::Module& module) {
  for (llvm::CallInst* call : calls_of(module, "__simgpu_runtime_outside_view")) {
    llvm::BasicBlock* before = call->getParent()->getSinglePredecessor();
    auto* test = before != nullptr ? llvm::dyn_cast<llvm::BranchInst>(before->getTerminator()) : nullptr;
    if (test != nullptr && test->isConditional())
      test->setCondition(llvm::ConstantInt::getBool(module.getContext(), test->getSuccessor(0) != call->getParent()));
    replace(call, llvm::Constant::getNullValue(call->getType()));
  }
}

}  // namespace simgpu::compiler
