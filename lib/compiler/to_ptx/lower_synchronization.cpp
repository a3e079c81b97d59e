#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/sync_operation.h"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "compiler/to_ptx/passes.hpp"

namespace simgpu::compiler {
namespace {

void call_before(llvm::Instruction* place, llvm::StringRef intrinsic) {
  llvm::IRBuilder<> builder(place);
  builder.CreateCall(place->getModule()->getOrInsertFunction(intrinsic, builder.getVoidTy()));
}

llvm::Value* call_intrinsic(llvm::IRBuilder<>& builder, const llvm::Twine& name,
                            llvm::ArrayRef<llvm::Value*> arguments = {}) {
  return builder.CreateCall(
      declare_intrinsic(*builder.GetInsertBlock()->getModule(), intrinsic_named(("llvm.nvvm." + name).str())),
      arguments);
}

/// The operations of library/sub_groups.cl.
llvm::Value* lower_lane_operation(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  const auto constant = [&](unsigned index) {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  llvm::Value* mask = call.getArgOperand(1);
  llvm::Value* value = call.getArgOperand(2);
  const auto wide = [&](llvm::Value* word) { return builder.CreateZExt(word, builder.getInt64Ty()); };
  const auto shuffled = [&](unsigned shift) {
    llvm::Value* word = builder.CreateTrunc(builder.CreateLShr(value, shift), builder.getInt32Ty());
    return builder.CreateShl(
        wide(call_intrinsic(builder, "shfl.sync.idx.i32", {mask, word, call.getArgOperand(3), builder.getInt32(31)})),
        shift);
  };
  switch (constant(0)) {
    case sync_converge: return wide(constant(3) != 0 ? mask : call_intrinsic(builder, "activemask"));
    case sync_ballot: return wide(call_intrinsic(builder, "vote.ballot.sync", {mask, builder.CreateIsNotNull(value)}));
    case sync_shuffle: return builder.CreateOr(shuffled(0), shuffled(32));
    default: call_intrinsic(builder, "bar.warp.sync", {mask}); return builder.getInt64(0);
  }
}

/// A launch on a GPU has only whole groups.
void lower_sizes(llvm::Module& module) {
  for (const bool is_global : {false, true}) {
    for (llvm::CallInst* call : calls_of(module, is_global ? "__simgpu_global_size" : "__simgpu_enqueued_size")) {
      llvm::IRBuilder<> builder(call);
      const char axis = "xyz"[llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue()];
      const auto along = [&](const char* name) {
        return builder.CreateZExt(call_intrinsic(builder, llvm::Twine("read.ptx.sreg.") + name + llvm::Twine(axis)),
                                  call->getType());
      };
      replace(call, is_global ? builder.CreateMul(along("nctaid."), along("ntid.")) : along("ntid."));
    }
  }
}

}  // namespace

void lower_synchronization(llvm::Module& module) {
  lower_sizes(module);
  for (llvm::CallInst* call : calls_of(module, "__simgpu_sync")) {
    call->getFunction()->removeFnAttr(llvm::Attribute::NoInline);  // that only keeps the library small
    replace(call, lower_lane_operation(*call));
  }
  for (llvm::CallInst* call : calls_of(module, "__simgpu_order_totally")) {
    call_before(call, "llvm.nvvm.membar.gl");
    call->eraseFromParent();
  }
  // The wait for an asynchronous copy is a barrier, and only the race check tells one event from another.
  for (const char* name :
       {"__simgpu_runtime_begin_copy", "__simgpu_runtime_await_copy", "__simgpu_runtime_split_sub_group"}) {
    for (llvm::CallInst* call : calls_of(module, name))
      replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
  }
  for (llvm::CallInst* barrier : calls_of(module, "__simgpu_barrier")) {
    call_before(barrier, "llvm.nvvm.barrier0");  // where LLVM has renamed it, it does so as it reads the module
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
