#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir.hpp"
#include "compiler/to_ptx/passes.hpp"

namespace simgpu::compiler {
namespace {

constexpr unsigned global_fence_flag = 2;

void call_before(llvm::Instruction* place, llvm::StringRef intrinsic) {
  llvm::IRBuilder<> builder(place);
  builder.CreateCall(place->getModule()->getOrInsertFunction(intrinsic, builder.getVoidTy()));
}

}  // namespace

void lower_synchronization(llvm::Module& module) {
  for (llvm::CallInst* barrier : calls_of(module, "__simgpu_barrier")) {
    call_before(barrier, "llvm.nvvm.barrier0");
    barrier->eraseFromParent();
  }
  for (llvm::CallInst* fence : calls_of(module, "__simgpu_fence")) {
    llvm::IRBuilder<> builder(fence);
    llvm::Instruction* device_wide = nullptr;
    llvm::Instruction* group_wide = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(
        builder.CreateIsNotNull(builder.CreateAnd(fence->getArgOperand(0), global_fence_flag)), fence, &device_wide,
        &group_wide);
    call_before(device_wide, "llvm.nvvm.membar.gl");
    call_before(group_wide, "llvm.nvvm.membar.cta");
    fence->eraseFromParent();
  }
}

}  // namespace simgpu::compiler
