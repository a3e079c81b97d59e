#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {
namespace {

void saturate(llvm::CastInst* cast) {
  const bool is_signed = cast->getOpcode() == llvm::Instruction::FPToSI;
  // A GPU converts to 32 bits and then drops the upper ones.
  llvm::Type* type = cast->getType();
  llvm::Type* wide = type->getWithNewBitWidth(std::max(32U, type->getScalarSizeInBits()));
  llvm::IRBuilder<> builder(cast);
  llvm::Value* result = builder.CreateIntrinsic(is_signed ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
                                                {wide, cast->getSrcTy()}, {cast->getOperand(0)});
  replace(cast, builder.CreateTrunc(result, type));
}

}  // namespace

void pin_floating_point(llvm::Module& module) {
  for (auto* call : collect<llvm::IntrinsicInst>(module)) {
    if (call->getIntrinsicID() != llvm::Intrinsic::fmuladd) continue;
    call->setCalledFunction(declare_intrinsic(module, llvm::Intrinsic::fma, {call->getType()}));
  }
  for (auto* cast : collect<llvm::CastInst>(module)) {
    if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(cast)) saturate(cast);
  }
}

}  // namespace simgpu::compiler
