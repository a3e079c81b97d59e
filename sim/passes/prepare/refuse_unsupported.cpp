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

using SeenConstants = llvm::DenseSet<const llvm::Value*>;

/// A variable that is declared and never defined, among those that `start` leads to through their first values.
const llvm::GlobalVariable* undefined_variable(const Unit& unit, const llvm::Value* start, SeenConstants& seen) {
  for (llvm::SmallVector<const llvm::Value*> pending{start}; !pending.empty();) {
    const llvm::Value* value = pending.pop_back_val();
    if (!llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr, llvm::ConstantAggregate>(value) ||
        !seen.insert(value).second)
      continue;
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value);
    if (global != nullptr && global->isDeclaration() && !unit.declaration_of(*global)) return global;
    llvm::append_range(pending, llvm::cast<llvm::Constant>(value)->operand_values());
  }
  return nullptr;
}

std::string obstacle(const Unit& unit, const llvm::Instruction& instruction, SeenConstants& seen) {
  for (const llvm::Value* operand : instruction.operands()) {
    if (const auto* global = undefined_variable(unit, operand, seen)) {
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
  SeenConstants seen;
  for (llvm::Function* function : unit.functions()) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      const std::string cause = obstacle(unit, instruction, seen);
      if (cause.empty()) continue;
      const SourceLocation at = unit.frames_of(instruction).front();
      fail(Errc::unsupported, "{}:{}: the simulator cannot run kernel {}: it has {}\n{:5} | {}", at.file, at.line,
           unit.signature.name, cause, at.line, at.text);
    }
  }
}

}  // namespace simgpu::sim
