#include <llvm/IR/IRBuilder.h>

#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {
namespace {

/// A NaN gives 0 from a float to 32 bits, and otherwise the top bit of 32 or 64.
void convert_nan(llvm::CastInst* cast) {
  const unsigned bits = cast->getType()->getScalarSizeInBits();
  if (bits != 64 && (bits != 32 || !cast->getSrcTy()->getScalarType()->isDoubleTy())) return;
  llvm::IRBuilder<> builder(cast);
  llvm::Value* is_nan = builder.CreateFCmpUNO(cast->getOperand(0), cast->getOperand(0));
  llvm::Value* top = llvm::ConstantInt::get(cast->getType(), llvm::APInt::getSignMask(bits));
  replace(cast, builder.CreateSelect(is_nan, top, builder.Insert(cast->clone())));
}

void approximate(llvm::Instruction* division) {
  llvm::Type* type = division->getType();
  llvm::IRBuilder<> builder(division);
  const auto function = division->getModule()->getOrInsertFunction("__nv_fast_fdividef", type, type, type);
  replace(division, builder.CreateCall(function, {division->getOperand(0), division->getOperand(1)}));
}

}  // namespace

void follow_nvcc_arithmetic(llvm::Module& module) {
  for (auto* instruction : collect<llvm::Instruction>(module)) {
    if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
      convert_nan(llvm::cast<llvm::CastInst>(instruction));
    } else if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction->hasAllowReciprocal()) {
      instruction->setHasAllowReciprocal(false);
      if (instruction->getOpcode() == llvm::Instruction::FDiv && instruction->getType()->isFloatTy())
        approximate(instruction);
    }
  }
}

}  // namespace simgpu::compiler
