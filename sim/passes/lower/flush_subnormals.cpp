// The host's own mode would flush doubles too, so each operation on floats gets its operands and its result flushed.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

using llvm::Value;

bool is_float(const Value* value) { return value->getType()->getScalarType()->isFloatTy(); }

Value* flushed(Builder& builder, Value* value) {
  constexpr std::uint32_t sign = 0x80000000;
  constexpr std::uint32_t exponent = 0x7f800000;
  Value* bits = builder.CreateBitCast(value, value->getType()->getWithNewType(builder.getInt32Ty()));
  Value* is_small = builder.CreateIsNull(builder.CreateAnd(bits, exponent));
  return builder.CreateBitCast(builder.CreateSelect(is_small, builder.CreateAnd(bits, sign), bits), value->getType());
}

/// Inline PTX says for itself whether it flushes.
bool is_arithmetic(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) {
    return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FCmpInst, llvm::FPExtInst, llvm::FPTruncInst>(
        instruction);
  }
  const llvm::Function& callee = *call->getCalledFunction();
  if (callee.isIntrinsic())
    return !llvm::is_contained({llvm::Intrinsic::copysign, llvm::Intrinsic::is_fpclass}, callee.getIntrinsicID());
  return service_of(callee) == Service::rounded_float ||
         (callee.hasFnAttribute(trusted_attribute) && !callee.hasFnAttribute(compiler::moves_bits_attribute) &&
          !callee.hasFnAttribute(compiler::instruction_attribute));
}

void flush_arithmetic(llvm::Function& function) {
  llvm::DenseSet<const Value*> results;
  for (auto* instruction : compiler::collect<llvm::Instruction>(function)) {
    if (!is_arithmetic(*instruction)) continue;
    Builder builder(instruction);
    for (llvm::Use& operand : instruction->operands()) {
      if (is_float(operand) && !results.contains(operand)) operand = flushed(builder, operand);
    }
    if (!is_float(instruction)) continue;
    const auto uses = llvm::to_vector(llvm::make_pointer_range(instruction->uses()));
    builder.SetInsertPoint(instruction->getNextNode());
    Value* result = flushed(builder, instruction);
    for (llvm::Use* use : uses) use->set(result);
    results.insert(result);
  }
}

/// A GPU adds floats in global memory with a unit that always flushes. Such an update never runs beside another thread.
void flush_atomic_sum(llvm::AtomicRMWInst* update) {
  Builder builder(update);
  Value* old = builder.CreateAlignedLoad(update->getType(), update->getPointerOperand(), update->getAlign());
  Value* sum = builder.CreateFAdd(flushed(builder, old), flushed(builder, update->getValOperand()));
  builder.CreateAlignedStore(flushed(builder, sum), update->getPointerOperand(), update->getAlign());
  compiler::replace(update, old);
}

}  // namespace

void flush_subnormals(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    if (unit.flushes_subnormals) flush_arithmetic(*function);
    for (auto* update : compiler::collect<llvm::AtomicRMWInst>(*function)) {
      const auto mark = mark_of(update->getPointerOperand());
      if (update->getOperation() == llvm::AtomicRMWInst::FAdd && is_float(update) && mark &&
          (spaces_of(unit, mark->pointer()) & fences_global) != 0) {
        flush_atomic_sum(update);
      }
    }
  }
}

}  // namespace simgpu::sim
