#include "passes/instrument/gpu_stack.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir.hpp"
#include "passes/service_calls.hpp"

namespace simgpu::sim {
namespace {

bool has_effect(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::StoreInst, llvm::MemIntrinsic>(instruction) || instruction.isAtomic() ||
         instruction.isVolatile() || calls_untrusted_code(instruction);
}

using Blocks = llvm::SetVector<const llvm::BasicBlock*>;

Blocks blocks_after(const llvm::CallInst& call) {
  Blocks later(llvm::succ_begin(call.getParent()), llvm::succ_end(call.getParent()));
  for (std::size_t done = 0; done != later.size(); ++done)
    later.insert(llvm::succ_begin(later[done]), llvm::succ_end(later[done]));
  return later;
}

bool has_effect_after(const llvm::CallInst& call, const Blocks& later) {
  return std::any_of(std::next(call.getIterator()), call.getParent()->end(), has_effect) ||
         llvm::any_of(later, [](const llvm::BasicBlock* block) { return llvm::any_of(*block, has_effect); });
}

/// How many values outlive the call and cannot be computed again. An argument that the call passes on may be a
/// constant.
std::uint64_t saved_registers(const llvm::CallInst& call, const Blocks& later, const llvm::DominatorTree& dominators) {
  const auto outlives_call = [&](const llvm::Value& value, bool is_made_again) {
    return llvm::any_of(value.uses(), [&](const llvm::Use& use) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      return dominators.dominates(&call, use) ||
             (!is_made_again && !llvm::isa<llvm::PHINode>(user) && later.contains(user->getParent()));
    });
  };
  const auto is_saved_argument = [&](const llvm::Argument& argument) {
    return !llvm::is_contained(call.args(), &argument) && outlives_call(argument, false);
  };
  const auto is_saved_result = [&](const llvm::Instruction& each) {
    return (llvm::isa<llvm::LoadInst, llvm::PHINode>(each) || has_effect(each)) && dominators.dominates(&each, &call) &&
           outlives_call(each, later.contains(each.getParent()));
  };
  return llvm::count_if(call.getFunction()->args(), is_saved_argument) +
         llvm::count_if(llvm::instructions(call.getFunction()), is_saved_result);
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

bool may_be_in_registers(const llvm::AllocaInst& variable, std::uint64_t bytes) {
  constexpr std::uint64_t most_bytes = 64;
  return bytes <= most_bytes && llvm::any_of(variable.users(), [](const llvm::User* user) {
           return calls_untrusted_code(*llvm::cast<llvm::Instruction>(user));
         });
}

void count_gpu_stack(llvm::Function& function, std::uint64_t variable_bytes) {
  constexpr std::uint64_t return_address_bytes = 8, register_bytes = 4, frame_alignment = 8;
  const llvm::DominatorTree dominators(function);
  for (auto* call : compiler::collect<llvm::CallInst>(function)) {
    if (!call->getCalledFunction()->hasFnAttribute(recursive_attribute)) continue;
    const Blocks later = blocks_after(*call);
    if (!has_effect_after(*call, later) && is_only_accumulated(*call)) continue;
    // NVIDIA's least frame has room for one, but two functions that call each other may become one.
    const std::uint64_t fewest = call->getCalledFunction() == &function ? 1 : 0;
    const std::uint64_t saved_bytes = register_bytes * std::max(saved_registers(*call, later, dominators), fewest);
    const auto bytes =
        static_cast<std::int64_t>(llvm::alignTo(return_address_bytes + saved_bytes + variable_bytes, frame_alignment));
    Builder builder(call);
    call_service<Service::use_gpu_stack>(builder, {}, builder.getInt64(bytes));
    builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
    call_service<Service::use_gpu_stack>(builder, {}, builder.getInt64(-bytes));
  }
}

}  // namespace simgpu::sim
