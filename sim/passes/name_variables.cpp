#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>

#include "compiler/debug_types.hpp"
#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/globals.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

void name_globals(Unit& unit) {
  std::uint32_t index = 0;
  for (llvm::GlobalVariable& global : unit.ir.globals()) {
    Variable variable = describe_global(global);
    variable.index = index++;
    if (global.getAddressSpace() == compiler::local_space) {
      variable.kind = global.isDeclaration() ? Variable::Kind::dynamic_local : Variable::Kind::local;
    } else if (global.isDeclaration() || compiler::is_library(global)) {
      continue;
    }
    unit.declare(global, std::move(variable));
  }
}

/// A struct parameter becomes a variable like any other, which the callee copies for itself.
void copy_struct_parameters(llvm::Function& function) {
  for (llvm::Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr()) continue;
    Builder builder(&function.front().front());
    if (llvm::DISubprogram* scope = function.getSubprogram()) {
      builder.SetCurrentDebugLocation(llvm::DILocation::get(function.getContext(), scope->getLine(), 0, scope));
    }
    llvm::Type* type = parameter.getParamByValType();
    llvm::AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, {}, &parameter, {}, function.getDataLayout().getTypeAllocSize(type));
    parameter.removeAttr(llvm::Attribute::ByVal);
  }
}

}  // namespace

void name_variables(Unit& unit) {
  name_globals(unit);
  for (llvm::Function* function : unit.functions()) {
    copy_struct_parameters(*function);
    for (auto* storage : compiler::collect<llvm::AllocaInst>(*function)) {
      const auto records = llvm::findDVRDeclares(storage);
      if (records.empty()) continue;
      const llvm::DILocalVariable* variable = records.front()->getVariable();
      unit.declare(*storage, {.name = variable->getName().str(),
                              .element = compiler::describe_type(compiler::element_type(variable->getType()))});
    }
    // Only lines are needed from here on, and the rest slows every step.
    for (llvm::Instruction& instruction : llvm::instructions(*function)) instruction.dropDbgRecords();
  }
}

}  // namespace simgpu::sim
