#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>

#include "compiler/clang/inputs.hpp"
#include "compiler/debug_types.hpp"
#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/scopes.hpp"
#include "passes/passes.hpp"
#include "passes/prepare/globals.hpp"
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

bool is_cubs(const llvm::DILocalVariable& variable) { return compiler::is_from_cub(variable.getFilename().str()); }

/// Left to itself, the optimiser would give the variable whatever value hides the defect.
void unset(Unit& unit, llvm::AllocaInst& storage, llvm::DbgVariableRecord& declaration) {
  const auto size = storage.getAllocationSize(unit.ir.getDataLayout());
  if (!size || declaration.getVariable()->isParameter()) return;
  Builder builder(declaration.getMarker()->MarkedInstr);
  builder.SetCurrentDebugLocation(declaration.getDebugLoc());
  const bool in_bytes = storage.getAllocatedType()->isAggregateType();
  llvm::Type* type = in_bytes ? builder.getInt8Ty() : storage.getAllocatedType();
  // CUB's lanes that have nothing to add apply the user's operator to whatever they hold, and drop the result.
  llvm::Value* value = is_cubs(*declaration.getVariable())
                           ? static_cast<llvm::Value*>(llvm::Constant::getNullValue(type))
                           : call_named(builder, name_for_type(primitive::uninitialized, *type), type,
                                        {builder.getInt32(unit.unset_variables.size())});
  unit.unset_variables.push_back(declaration.getVariable()->getName().str());
  if (in_bytes) {
    builder.CreateMemSet(&storage, value, *size, {});
  } else {
    builder.CreateStore(value, &storage)->setAlignment(storage.getAlign());
  }
}

}  // namespace

void name_variables(Unit& unit) {
  name_globals(unit);
  for (llvm::Function* function : unit.functions()) {
    copy_struct_parameters(*function);
    for (auto* storage : compiler::collect<llvm::AllocaInst>(*function)) {
      const auto records = llvm::findDVRDeclares(storage);
      if (records.empty() || unit.image.hooks == Hooks::traffic) continue;
      const llvm::DILocalVariable* variable = records.front()->getVariable();
      // CUB casts its own arrays to vectors, knowing that they end up in registers.
      if (storage->getAllocatedType()->isArrayTy() && compiler::is_library_header("/" + variable->getFilename().str()))
        storage->setAlignment(std::max(storage->getAlign(), llvm::Align(16)));
      unit.declare(*storage, {.name = variable->getName().str(),
                              .element = compiler::describe_type(compiler::element_type(variable->getType())),
                              .skew = storage->getAllocatedType()->isArrayTy() ? skew_for(storage->getAlign()) : 0});
      if (unit.checked) give_scope(*storage, *variable);
      if (unit.checks.uninit) unset(unit, *storage, *records.front());
    }
    if (unit.debug) continue;
    // Only lines are needed from here on, and the rest slows every step.
    for (llvm::Instruction& instruction : llvm::instructions(*function)) instruction.dropDbgRecords();
  }
}

}  // namespace simgpu::sim
