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

/// Gives `rounded` if `pointer` leads to global memory, and else `exact`. It asks only if they differ, which is rare.
Value* choose_by_space(llvm::Instruction* before, Value* pointer, Value* exact, Value* rounded) {
  Builder builder(before);
  llvm::Type* bits = builder.getIntNTy(static_cast<unsigned>(exact->getType()->getPrimitiveSizeInBits()));
  Value* exact_bits = builder.CreateBitCast(exact, bits);
  llvm::BasicBlock* usual = before->getParent();
  llvm::Instruction* rare = rarely(builder.CreateICmpNE(exact_bits, builder.CreateBitCast(rounded, bits)), before);
  builder.SetInsertPoint(rare);
  Value* space = call_service<Service::space_of>(builder, {}, builder.CreatePtrToInt(pointer, builder.getInt64Ty()));
  Value* chosen = builder.CreateSelect(builder.CreateICmpEQ(space, builder.getInt32('g')), rounded, exact);
  builder.SetInsertPoint(before);
  llvm::PHINode* result = builder.CreatePHI(exact->getType(), 2);
  result->addIncoming(rounded, usual);
  result->addIncoming(chosen, rare->getParent());
  return result;
}

/// A GPU adds floats in global memory with a unit that always flushes. Such an update never runs beside another thread.
void flush_atomic_sum(const Unit& unit, llvm::AtomicRMWInst* update, Value* pointer) {
  Builder builder(update);
  Value* old = builder.CreateAlignedLoad(update->getType(), update->getPointerOperand(), update->getAlign());
  Value* sum = builder.CreateFAdd(flushed(builder, old), flushed(builder, update->getValOperand()));
  sum = flushed(builder, sum);
  if ((spaces_of(unit, pointer) & fences_local) != 0) {
    sum = choose_by_space(update, pointer, builder.CreateFAdd(old, update->getValOperand()), sum);
    builder.SetInsertPoint(update);
  }
  builder.CreateAlignedStore(sum, update->getPointerOperand(), update->getAlign());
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
        flush_atomic_sum(unit, update, mark->pointer());
      }
    }
  }
}

}  // namespace simgpu::sim
