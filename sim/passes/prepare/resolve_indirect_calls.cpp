#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/prepare/globals.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

// The candidates come from the whole program, since one kernel may call through a pointer that another has stored.
void resolve_indirect_calls(Unit& unit) {
  const auto candidates = number_functions(unit.ir);
  for (auto* call : compiler::collect<llvm::CallInst>(unit.ir)) {
    if (call->isInlineAsm() || call->getCalledFunction() != nullptr) continue;
    llvm::BasicBlock* before = call->getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(call);
    before->getTerminator()->eraseFromParent();
    const auto new_block = [&] {
      return llvm::BasicBlock::Create(unit.ir.getContext(), "", before->getParent(), after);
    };

    Builder builder(call);
    llvm::PHINode* result = call->getType()->isVoidTy() ? nullptr : builder.CreatePHI(call->getType(), 2);
    builder.SetInsertPoint(before);
    llvm::Value* address = builder.CreatePtrToInt(call->getCalledOperand(), builder.getInt64Ty());
    llvm::SwitchInst* choice = builder.CreateSwitch(address, new_block());
    builder.SetInsertPoint(choice->getDefaultDest());
    call_service<Service::wild_call>(builder, {}, address);
    builder.CreateUnreachable();

    for (const auto& [function, number] : candidates) {
      if (function->isDeclaration() || function->getFunctionType() != call->getFunctionType()) continue;
      builder.SetInsertPoint(new_block());
      choice->addCase(builder.getInt64(number), builder.GetInsertBlock());
      auto* direct = llvm::cast<llvm::CallInst>(builder.Insert(call->clone()));
      direct->setCalledFunction(function);
      builder.CreateBr(after);
      if (result != nullptr) result->addIncoming(direct, direct->getParent());
    }
    if (result != nullptr && result->getNumIncomingValues() == 0) {
      compiler::replace(call, llvm::Constant::getNullValue(call->getType()));
      result->eraseFromParent();
    } else {
      compiler::replace(call, result);
    }
  }
}

}  // namespace simgpu::sim
