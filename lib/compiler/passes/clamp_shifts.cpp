#include <llvm/IR/IRBuilder.h>

#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {

void clamp_shifts(llvm::Module& module) {
  for (auto* shift : collect<llvm::BinaryOperator>(module)) {
    if (!shift->isShift()) continue;
    llvm::Type* type = shift->getType();
    llvm::Value* amount = shift->getOperand(1);
    const unsigned width = type->getScalarSizeInBits();
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(amount);
    if (constant != nullptr && constant->getValue().ult(width)) continue;
    llvm::IRBuilder<> builder(shift);
    llvm::Value* widest = llvm::ConstantInt::get(type, width - 1);
    llvm::Value* fits = builder.CreateICmpULE(amount, widest);
    if (shift->getOpcode() == llvm::Instruction::AShr) {
      shift->setOperand(1, builder.CreateSelect(fits, amount, widest));
    } else {
      llvm::Value* shifted = builder.CreateBinOp(shift->getOpcode(), shift->getOperand(0), amount);
      replace(shift, builder.CreateSelect(fits, shifted, llvm::Constant::getNullValue(type)));
    }
  }
}

}  // namespace simgpu::compiler
