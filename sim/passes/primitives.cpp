#include "passes/primitives.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/abi.hpp"
#include "abi/sync_operation.h"
#include "passes/service_calls.hpp"

namespace simgpu::sim {

llvm::MDNode* to_tag(llvm::LLVMContext& context, std::size_t number) {
  return llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(Builder(context).getInt64(number)));
}

std::size_t from_tag(const llvm::MDNode& tag) {
  return llvm::mdconst::extract<llvm::ConstantInt>(tag.getOperand(0))->getZExtValue();
}

llvm::CallInst* call_named(Builder& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module* module = builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module->getOrInsertFunction(name.str(), llvm::FunctionType::get(result, types, false)),
                            arguments);
}

std::string name_for_type(llvm::StringRef start, const llvm::Type& type) {
  std::string name = start.str();
  llvm::raw_string_ostream(name) << type;
  return name;
}

void yield(Builder& builder, SyncOperation operation) {
  call_named(builder, primitive::sync, builder.getInt64Ty(),
             {builder.getInt32(operation), builder.getInt32(0), builder.getInt64(0), builder.getInt32(0)});
}

bool is_call_of(const llvm::Value* value, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

bool is_declaration(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(primitive::uninitialized);
}

bool is_wait(const llvm::Value* value) {
  return is_call_of(value, primitive::sync) || is_call_of(value, primitive::barrier);
}

bool is_hook(const llvm::Value* value) {
  return is_call_of(value, primitive::count) || is_call_of(value, primitive::trace);
}

std::uint32_t operation_of(const llvm::CallInst& wait) {
  if (is_call_of(&wait, primitive::barrier)) return sync_barrier;
  return static_cast<std::uint32_t>(llvm::cast<llvm::ConstantInt>(wait.getArgOperand(0))->getZExtValue());
}

bool calls_untrusted_code(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && !call->getCalledFunction()->isDeclaration() &&
         !call->getCalledFunction()->hasFnAttribute(trusted_attribute);
}

bool observes_others(const llvm::Instruction& instruction) {
  if (is_call_of(&instruction, primitive::fence) || llvm::isa<llvm::FenceInst>(instruction)) return true;
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
}

bool only_computes(const llvm::Instruction& instruction) {
  if (instruction.getType()->isVoidTy() || llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction)) return false;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return !instruction.mayReadOrWriteMemory();
  const llvm::Function& callee = *call->getCalledFunction();
  if (!callee.isDeclaration() || callee.isIntrinsic()) return callee.doesNotAccessMemory();
  return !service_of(callee) && !is_wait(call) && !is_declaration(call) && !is_call_of(call, primitive::access);
}

// `drop_assumptions` has removed the source's own weights.
bool is_users_choice(const llvm::Instruction& terminator) {
  return terminator.getNumSuccessors() > 1 && !terminator.hasMetadata(llvm::LLVMContext::MD_prof);
}

namespace {

llvm::AtomicOrdering ordering_of(const llvm::Instruction& instruction) {
  auto ordering = llvm::AtomicOrdering::NotAtomic;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) ordering = load->getOrdering();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) ordering = store->getOrdering();
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) ordering = update->getOrdering();
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) ordering = swap->getMergedOrdering();
  if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) ordering = fence->getOrdering();
  return ordering;
}

}  // namespace

bool has_total_order(const llvm::Instruction& instruction) {
  return ordering_of(instruction) == llvm::AtomicOrdering::SequentiallyConsistent;
}

MemoryOrder order_of(const llvm::Instruction& instruction) {
  const llvm::AtomicOrdering ordering = ordering_of(instruction);
  const bool acquires = llvm::isAcquireOrStronger(ordering) && !llvm::isa<llvm::StoreInst>(instruction);
  const bool releases = llvm::isReleaseOrStronger(ordering) && !llvm::isa<llvm::LoadInst>(instruction);
  return static_cast<MemoryOrder>((acquires ? order_acquire : 0) | (releases ? order_release : 0));
}

MemoryScope scope_of(const llvm::Instruction& instruction) {
  const bool in_group =
      llvm::getAtomicSyncScopeID(&instruction) == instruction.getContext().getOrInsertSyncScopeID("block");
  return in_group ? scope_group : scope_device;
}

llvm::Instruction* rarely(llvm::Value* condition, llvm::Instruction* before) {
  llvm::MDNode* weights = llvm::MDBuilder(before->getContext()).createUnlikelyBranchWeights();
  return llvm::SplitBlockAndInsertIfThen(condition, before, false, weights);
}

llvm::Value* context_of(Builder& builder) { return builder.GetInsertBlock()->getParent()->arg_end() - 2; }

llvm::Value* item_of(Builder& builder) { return builder.GetInsertBlock()->getParent()->arg_end() - 1; }

llvm::Value* mailbox_member(Builder& builder, std::size_t offset) {
  llvm::Value* boxes = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, mailboxes));
  llvm::Value* own = builder.CreateMul(item_of(builder), builder.getInt64(sizeof(Mailbox)));
  return builder.CreatePtrAdd(boxes, builder.CreateAdd(own, builder.getInt64(offset)));
}

llvm::Value* load_fixed(Builder& builder, llvm::Type* type, llvm::Value* base, std::size_t offset) {
  llvm::LoadInst* load = builder.CreateLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset)));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
  return load;
}

}  // namespace simgpu::sim
