#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

/// What the simulator cannot run about a call, or nothing.
std::string obstacle(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  const llvm::StringRef name = callee->getName();
  if (callee->isVarArg()) return fmt::format("a call of `{}`, which takes `...`", llvm::demangle(name));
  if (!callee->isDeclaration()) return {};
  if (callee->hasFnAttribute(compiler::refusal_attribute))
    return callee->getFnAttribute(compiler::refusal_attribute).getValueAsString().str();
  const llvm::Function& caller = *call.getFunction();
  if (is_wait(&call) && (caller.hasLocalLinkage() || caller.hasFnAttribute(recursive_attribute)))
    return "a barrier or warp operation under recursion";
  if (name == primitive::exit && caller.hasFnAttribute(recursive_attribute)) return "`exit` under recursion";
  if (compiler::allocates(name) || compiler::frees(name)) return {};
  if (name == "llvm.stacksave.p0") return "an array whose length is not a constant";
  if (callee->isIntrinsic()) {
    const bool portable =
        !callee->isTargetIntrinsic() && (callee->doesNotAccessMemory() || llvm::isa<llvm::MemIntrinsic>(call));
    return portable ? "" : fmt::format("the intrinsic `{}`", name.str());
  }
  if (name.starts_with("__simgpu_")) return {};
  return fmt::format("a call of `{}`, which has no definition in this program", llvm::demangle(name));
}

/// The first variable in `value` that is declared and never defined.
const llvm::GlobalVariable* undefined_variable(const Unit& unit, const llvm::Value* value) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
    return global->isDeclaration() && !unit.declaration_of(*global) ? global : nullptr;
  }
  if (!llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value)) return nullptr;
  for (const llvm::Value* part : llvm::cast<llvm::Constant>(value)->operands()) {
    if (const auto* found = undefined_variable(unit, part)) return found;
  }
  return nullptr;
}

std::string obstacle(const Unit& unit, const llvm::Instruction& instruction) {
  for (const llvm::Value* operand : instruction.operands()) {
    if (const auto* global = undefined_variable(unit, operand)) {
      return fmt::format("the variable `{}`, which has no definition in this program",
                         llvm::demangle(global->getName()));
    }
  }
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) return obstacle(*call);
  const auto* storage = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  if (storage != nullptr && !storage->isStaticAlloca()) return "an array whose length is not a constant";
  if (llvm::isa<llvm::IndirectBrInst, llvm::CallBrInst, llvm::VAArgInst, llvm::InvokeInst>(instruction)) {
    return fmt::format("the instruction `{}`", instruction.getOpcodeName());
  }
  return {};
}

}  // namespace

void refuse_unsupported(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      const std::string cause = obstacle(unit, instruction);
      if (cause.empty()) continue;
      const SourceLocation at = unit.frames_of(instruction).front();
      fail(Errc::unsupported, "{}:{}: the simulator cannot run kernel {}: it has {}\n{:5} | {}", at.file, at.line,
           unit.signature.name, cause, at.line, at.text);
    }
  }
}

}  // namespace simgpu::sim
