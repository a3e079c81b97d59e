#include <llvm/IR/IRBuilder.h>

#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"
#include "core/signature.hpp"

namespace simgpu::compiler {

void lower_child_launches(llvm::Module& module, const Interface& interface) {
  for (std::size_t index = 0; index < interface.kernels.size(); ++index) {
    const Signature& kernel = interface.kernels[index];
    for (llvm::CallInst* call : calls_of(module, kernel.symbol)) {
      llvm::IRBuilder<> builder(call);
      llvm::IRBuilder<> at_start(&call->getFunction()->front().front());
      const auto pass = module.getOrInsertFunction("__simgpu_pass_to_child", builder.getVoidTy(), builder.getPtrTy(),
                                                   builder.getInt64Ty());
      for (unsigned i = 0; i < call->arg_size(); ++i) {
        llvm::Value* place = call->getArgOperand(i);
        llvm::Type* type = call->isByValArgument(i) ? call->getParamByValType(i) : place->getType();
        if (!call->isByValArgument(i)) {
          place = at_start.CreateAlloca(type);
          builder.CreateStore(call->getArgOperand(i), place);
        }
        builder.CreateCall(pass, {place, builder.getInt64(module.getDataLayout().getTypeAllocSize(type))});
      }
      builder.CreateCall(module.getOrInsertFunction("__simgpu_launch_child", builder.getVoidTy(), builder.getInt32Ty()),
                         builder.getInt32(index));
      call->eraseFromParent();
    }
  }
}

}  // namespace simgpu::compiler
