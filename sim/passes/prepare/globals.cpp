#include "passes/prepare/globals.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/debug_types.hpp"

namespace simgpu::sim {
namespace {

bool holds_array(const llvm::Type* type) { return type->isArrayTy() || llvm::any_of(type->subtypes(), holds_array); }

}  // namespace

std::uint32_t skew_for(llvm::Align declared) {
  constexpr std::uint64_t widest_access = 16;
  return declared < widest_access ? static_cast<std::uint32_t>(declared.value()) : 0;
}

std::vector<std::pair<llvm::Function*, std::uint64_t>> number_functions(llvm::Module& module) {
  // Even, since an odd pointer to a member function means a virtual one.
  constexpr std::uint64_t first = 0x10000;
  constexpr std::uint64_t spacing = 16;
  const auto takes_address = [](llvm::Use& use) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return call == nullptr || !call->isCallee(&use);
  };
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  llvm::IRBuilder<> builder(module.getContext());
  std::vector<std::pair<llvm::Function*, std::uint64_t>> numbered;
  for (llvm::Function& function : module) {
    function.removeDeadConstantUsers();
    if (llvm::none_of(function.uses(), takes_address)) continue;
    const std::uint64_t number = first + spacing * numbered.size();
    function.replaceUsesWithIf(llvm::ConstantExpr::getIntToPtr(builder.getInt64(number), function.getType()),
                               takes_address);
    numbered.emplace_back(&function, number);
  }
  return numbered;
}

Variable describe_global(const llvm::GlobalVariable& global) {
  Variable variable;
  if (global.getValueType()->isSized()) variable.size = global.getDataLayout().getTypeAllocSize(global.getValueType());
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> debug;
  global.getDebugInfo(debug);
  if (!debug.empty()) {
    variable.name = debug.front()->getVariable()->getName();
    variable.element = compiler::describe_type(compiler::element_type(debug.front()->getVariable()->getType()));
    if (!global.isDeclaration() && holds_array(global.getValueType()))
      variable.skew = skew_for(global.getAlign().valueOrOne());
  } else if (global.isDeclaration()) {
    // Clang describes no declaration, so dynamic shared memory has only its IR type.
    variable.name = llvm::demangle(global.getName());
    llvm::Type* type = global.getValueType();
    while (type->isArrayTy()) type = type->getArrayElementType();
    if (type->isFloatTy()) variable.element = {"float", 4, {ElementType::Kind::floating, 4}};
    if (type->isDoubleTy()) variable.element = {"double", 8, {ElementType::Kind::floating, 8}};
    if (type->isIntegerTy(32)) variable.element = {"int", 4, {ElementType::Kind::signed_integer, 4}};
  }
  return variable;
}

}  // namespace simgpu::sim
