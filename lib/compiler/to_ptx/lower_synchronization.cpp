#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/sync_operation.h"
#include "compiler/ir.hpp"
#include "compiler/to_ptx/passes.hpp"

namespace simgpu::compiler {
namespace {

void call_before(llvm::Instruction* place, llvm::StringRef intrinsic) {
  llvm::IRBuilder<> builder(place);
  builder.CreateCall(place->getModule()->getOrInsertFunction(intrinsic, builder.getVoidTy()));
}

}  // namespace

void lower_synchronization(llvm::Module& module) {
  // The wait for an asynchronous copy is a barrier, and only the race check tells one event from another.
  for (const char* name : {"__simgpu_runtime_begin_copy", "__simgpu_runtime_await_copy"}) {
    for (llvm::CallInst* call : calls_of(module, name))
      replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
  }
  for (llvm::CallInst* barrier : calls_of(module, "__simgpu_barrier")) {
    call_before(barrier, "llvm.nvvm.barrier0");
    barrier->eraseFromParent();
  }
  for (llvm::CallInst* fence : calls_of(module, "__simgpu_fence")) {
    llvm::IRBuilder<> builder(fence);
    llvm::Instruction* device_wide = nullptr;
    llvm::Instruction* group_wide = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(
        builder.CreateIsNotNull(builder.CreateAnd(fence->getArgOperand(0), fences_global)), fence, &device_wide,
        &group_wide);
    call_before(device_wide, "llvm.nvvm.membar.gl");
    call_before(group_wide, "llvm.nvvm.membar.cta");
    fence->eraseFromParent();
  }
}

}  // namespace simgpu::compiler
