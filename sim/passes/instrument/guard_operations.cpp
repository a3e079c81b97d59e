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
  builder.SetInsertPoint(rarely(type->isVectorTy() ? builder.CreateOrReduce(is_zero) : is_zero, division));
  call_service<Service::divide_by_zero>(builder);
}

}  // namespace

void guard_operations(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    for (auto* operation : compiler::collect<llvm::BinaryOperator>(*function)) {
      if (operation->isIntDivRem()) guard_division(unit, operation);
    }
    for (auto* end : compiler::collect<llvm::UnreachableInst>(*function)) {
      Builder builder(end);
      call_service<Service::unreachable>(builder);
    }
  }
}

}  // namespace simgpu::sim
