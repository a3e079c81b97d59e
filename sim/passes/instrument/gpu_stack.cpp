#include "passes/instrument/gpu_stack.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir.hpp"
#include "passes/service_calls.hpp"

namespace simgpu::sim {
namespace {

bool has_effect(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::StoreInst, llvm::MemIntrinsic>(instruction) || instruction.isAtomic() ||
         instruction.isVolatile() || calls_untrusted_code(instruction);
}

bool has_effect_after(const llvm::CallInst& call) {
  if (std::any_of(std::next(call.getIterator()), call.getParent()->end(), has_effect)) return true;
  llvm::SetVector<const llvm::BasicBlock*> later(llvm::succ_begin(call.getParent()), llvm::succ_end(call.getParent()));
  for (std::size_t done = 0; done != later.size();) {
    const llvm::BasicBlock* block = later[done++];
    if (llvm::any_of(*block, has_effect)) return true;
    later.insert(llvm::succ_begin(block), llvm::succ_end(block));
  }
  return false;
}

/// Whether the result is only returned, perhaps through what a loop could accumulate.
bool is_only_accumulated(const llvm::CallInst& call) {
  llvm::SetVector<const llvm::User*> users(call.user_begin(), call.user_end());
  for (std::size_t done = 0; done != users.size();) {
    const auto* user = llvm::cast<llvm::Instruction>(users[done++]);
    if (!user->isTerminator() && !user->isAssociative() &&
        !llvm::isa<llvm::PHINode, llvm::CastInst, llvm::CmpInst, llvm::SelectInst, llvm::ExtractValueInst,
                   llvm::InsertValueInst>(user))
      return false;
    users.insert(user->user_begin(), user->user_end());
  }
  return true;
}

}  // namespace

void count_gpu_stack(llvm::Function& function, std::uint64_t variable_bytes) {
  constexpr std::uint64_t return_address_bytes = 8;
  const auto bytes = static_cast<std::int64_t>(return_address_bytes + variable_bytes);
  for (auto* call : compiler::collect<llvm::CallInst>(function)) {
    if (!call->getCalledFunction()->hasFnAttribute(recursive_attribute)) continue;
    if (!has_effect_after(*call) && is_only_accumulated(*call)) continue;
    Builder builder(call);
    call_service<Service::use_gpu_stack>(builder, {}, builder.getInt64(bytes));
    builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
    call_service<Service::use_gpu_stack>(builder, {}, builder.getInt64(-bytes));
  }
}

}  // namespace simgpu::sim
