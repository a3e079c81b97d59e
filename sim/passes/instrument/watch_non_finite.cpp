#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

bool is_real(const llvm::Value* value) { return value->getType()->isFPOrFPVectorTy(); }

/// One that only moves or reinterprets bits makes nothing.
bool computes(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return llvm::isa<llvm::BinaryOperator, llvm::FPTruncInst>(instruction);
  return !calls_untrusted_code(instruction) && llvm::any_of(call->args(), is_real);
}

}  // namespace

void watch_non_finite(Unit& unit) {
  if (!unit.checks.non_finite) return;
  for (llvm::Function* function : unit.functions()) {
    for (auto* instruction : compiler::collect<llvm::Instruction>(*function)) {
      if (!is_real(instruction) || !computes(*instruction)) continue;
      llvm::Instruction* next = instruction->getNextNode();
      Builder builder(next);
      builder.SetCurrentDebugLocation(instruction->getDebugLoc());
      const auto reduced = [&](llvm::Value* lanes) {
        return lanes->getType()->isVectorTy() ? builder.CreateOrReduce(lanes) : lanes;
      };
      llvm::Value* made = builder.createIsFPClass(instruction, llvm::fcNan | llvm::fcInf);
      for (llvm::Value* operand : llvm::make_filter_range(instruction->operands(), is_real)) {
        llvm::Value* given = builder.createIsFPClass(operand, llvm::fcNan | llvm::fcInf);
        made = builder.CreateSelect(given->getType() == made->getType() ? given : reduced(given),
                                    llvm::Constant::getNullValue(made->getType()), made);
      }
      llvm::Value* is_nan = reduced(builder.CreateAnd(made, builder.createIsFPClass(instruction, llvm::fcNan)));
      builder.SetInsertPoint(rarely(reduced(made), next));
      call_service<Service::non_finite>(builder, unit.add_site(*instruction),
                                        builder.CreateZExt(is_nan, builder.getInt32Ty()));
    }
  }
}

}  // namespace simgpu::sim
