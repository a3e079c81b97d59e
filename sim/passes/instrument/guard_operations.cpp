#include <llvm/IR/IntrinsicInst.h>
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// The host traps where a GPU gives some value: on a zero, and on the most negative number over -1.
void guard_division(Unit& unit, llvm::BinaryOperator* division) {
  llvm::Value* divisor = division->getOperand(1);
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(divisor);
  if (constant != nullptr && !constant->isZero() && !constant->isMinusOne()) return;

  Builder builder(division);
  llvm::Type* type = division->getType();
  llvm::Value* is_zero = builder.CreateIsNull(divisor);
  llvm::Value* traps = is_zero;
  if (division->getOpcode() == llvm::Instruction::SDiv || division->getOpcode() == llvm::Instruction::SRem) {
    llvm::Value* lowest = llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(traps,
                             builder.CreateAnd(builder.CreateICmpEQ(division->getOperand(0), lowest),
                                               builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type))));
  }
  division->setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
  if (!unit.checked) return;
  builder.SetInsertPoint(division->getNextNode());
  builder.SetCurrentDebugLocation(division->getDebugLoc());
  call_named(builder, name_for_type(primitive::divided, *type), builder.getVoidTy(), {division, is_zero});
}

void guard_assumption(const Unit& unit, llvm::AssumeInst* assumption) {
  if (!unit.checked) return compiler::replace(assumption, nullptr);
  Builder builder(assumption);
  llvm::Value* fails = builder.CreateNot(assumption->getArgOperand(0));
  if (const auto aligned = assumption->getOperandBundle("align")) {  // a pointer, its alignment and perhaps an offset
    const auto input = [&](std::size_t i) {
      return builder.CreateZExtOrTrunc(aligned->Inputs[i], builder.getInt64Ty());
    };
    llvm::Value* address = builder.CreatePtrToInt(aligned->Inputs[0], builder.getInt64Ty());
    if (aligned->Inputs.size() > 2) address = builder.CreateSub(address, input(2));
    llvm::Value* excess = builder.CreateAnd(address, builder.CreateSub(input(1), builder.getInt64(1)));
    fails = builder.CreateOr(builder.CreateIsNotNull(excess), fails);
  }
  builder.SetInsertPoint(rarely(fails, assumption));
  call_service<Service::fail_assumption>(builder);
  assumption->eraseFromParent();
}

}  // namespace

void guard_operations(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    for (auto* operation : compiler::collect<llvm::BinaryOperator>(*function)) {
      if (operation->isIntDivRem()) guard_division(unit, operation);
    }
    for (auto* assumption : compiler::collect<llvm::AssumeInst>(*function)) guard_assumption(unit, assumption);
    for (auto* end : compiler::collect<llvm::UnreachableInst>(*function)) {
      Builder builder(end);
      call_service<Service::unreachable>(builder);
    }
  }
}

}  // namespace simgpu::sim
