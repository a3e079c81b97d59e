#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "compiler/to_ptx/passes.hpp"
#include "module/ptx_abi.hpp"

namespace simgpu::compiler {
namespace {

bool is_undefined(const llvm::GlobalObject& object) {
  constexpr std::array<llvm::StringLiteral, 4> from_the_driver{"vprintf", "__assertfail", "malloc", "free"};
  return object.isDeclaration() && !object.use_empty() && !object.getName().starts_with("llvm.") &&
         object.getAddressSpace() != local_space && !llvm::is_contained(from_the_driver, object.getName());
}

/// The functions and constants from which the object can be reached.
llvm::SetVector<const llvm::Value*> dependents_of(const llvm::GlobalObject& object) {
  llvm::SetVector<const llvm::Value*> found;
  found.insert(&object);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const llvm::User* user : found[i]->users()) {
      const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      found.insert(instruction != nullptr ? instruction->getFunction() : user);
    }
  }
  return found;
}

std::string cause_of(const llvm::GlobalObject& object) {
  if (object.getName().contains("__simgpu_") &&
      (object.getName().contains("image") || object.getName().contains("texel")))
    return "it uses images, which only the simulator has";
  if (object.getName().starts_with("__simgpu_")) return "it uses dynamic parallelism, which only the simulator has";
  return fmt::format("it uses `{}`, which has no definition in this program", llvm::demangle(object.getName()));
}

void define_stand_in(llvm::GlobalObject& object) {
  if (auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(object.getContext(), "", function));
    builder.CreateCall(declare_intrinsic(*function->getParent(), llvm::Intrinsic::trap));
    builder.CreateUnreachable();
  } else {
    llvm::cast<llvm::GlobalVariable>(object).setInitializer(llvm::Constant::getNullValue(object.getValueType()));
  }
  object.setLinkage(llvm::GlobalValue::InternalLinkage);
}

}  // namespace

std::string refuse_undefined(llvm::Module& module, const Interface& interface) {
  std::string lines;
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!is_undefined(object)) continue;
    const auto dependents = dependents_of(object);
    for (const Signature& kernel : interface.kernels) {
      if (!dependents.contains(module.getFunction(kernel.symbol))) continue;
      lines += fmt::format("{}{} {}\n", refusal_mark, kernel.symbol, cause_of(object));
    }
    define_stand_in(object);
  }
  return lines;
}

}  // namespace simgpu::compiler
