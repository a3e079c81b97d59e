#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

llvm::Function* with_context(llvm::Function& old) {
  Builder builder(old.getContext());
  std::vector<llvm::Type*> types = old.getFunctionType()->params();
  types.insert(types.end(), {builder.getPtrTy(), builder.getInt64Ty()});
  auto* function = llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), types, false), old.getLinkage(),
                                          "", old.getParent());
  function->takeName(&old);
  function->setAttributes(old.getAttributes());
  function->addParamAttr(old.arg_size(), llvm::Attribute::NoCapture);
  function->setSubprogram(old.getSubprogram());
  function->splice(function->begin(), &old);
  for (llvm::Argument& parameter : old.args()) parameter.replaceAllUsesWith(function->getArg(parameter.getArgNo()));
  return function;
}

}  // namespace

void pass_context(Unit& unit) {
  std::vector<std::pair<llvm::Function*, llvm::Function*>> replacements;
  for (llvm::Function* old : unit.functions()) replacements.emplace_back(old, with_context(*old));
  for (const auto& [old, function] : replacements) {
    for (llvm::User* user : llvm::make_early_inc_range(old->users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      Builder builder(call);
      llvm::SmallVector<llvm::Value*> arguments(call->args());
      arguments.append({context_of(builder), item_of(builder)});
      llvm::CallInst* longer = builder.CreateCall(function, arguments);
      longer->setAttributes(call->getAttributes());
      compiler::replace(call, longer);
    }
    if (old == unit.item) unit.item = function;
    old->eraseFromParent();
  }
}

}  // namespace simgpu::sim
