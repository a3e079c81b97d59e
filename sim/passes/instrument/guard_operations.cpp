#include <llvm/IR/IntrinsicInst.h>

#include "compiler/device_library.hpp"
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

/// For traffic the optimiser has run, and may have moved an access past the source's own test.
bool checks_lanes(const Unit& unit) { return unit.checked && unit.image.hooks != Hooks::traffic; }

llvm::Value* is_past_lanes(Builder& builder, llvm::Value* index, unsigned lanes) {
  return builder.CreateICmpUGE(builder.CreateZExtOrTrunc(index, builder.getInt64Ty()), builder.getInt64(lanes));
}

/// Returns the end of the block that reports.
llvm::Instruction* report_lane(llvm::Value* is_outside, llvm::Instruction* access, llvm::Value* index, unsigned lanes) {
  llvm::Instruction* end = rarely(is_outside, access);
  Builder builder(end);
  const bool writes = llvm::isa<llvm::InsertElementInst, llvm::StoreInst>(access);
  call_service<Service::outside_vector>(builder, {}, builder.getInt32(writes ? 1 : 0),
                                        builder.CreateSExtOrTrunc(index, builder.getInt64Ty()),
                                        builder.getInt32(lanes));
  return end;
}

/// An index past a vector's end gives poison in LLVM. Here such a read gives zero, and such a write is dropped.
void guard_lane(const Unit& unit, llvm::Instruction* access) {
  const bool writes = llvm::isa<llvm::InsertElementInst>(access);
  llvm::Value* vector = access->getOperand(0);
  llvm::Value* index = access->getOperand(writes ? 2 : 1);
  const unsigned lanes = llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (constant != nullptr && constant->getValue().ult(lanes)) return;

  Builder builder(access);
  llvm::Value* is_outside = is_past_lanes(builder, index, lanes);
  llvm::Value* instead = writes ? vector : llvm::Constant::getNullValue(access->getType());
  llvm::Value* plain = builder.Insert(access->clone());
  llvm::Value* result = builder.CreateSelect(is_outside, instead, plain);
  if (checks_lanes(unit)) report_lane(is_outside, access, index, lanes);
  compiler::replace(access, result);
}

/// The same for a load or a store that `narrow_lane_accesses` has made of one lane of a vector in memory.
void guard_lane_in_memory(llvm::Instruction* access) {
  auto* place = llvm::dyn_cast_or_null<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(access));
  const llvm::MDNode* note = place != nullptr ? place->getMetadata(compiler::lanes_note) : nullptr;
  if (note == nullptr) return;
  const auto lanes = static_cast<unsigned>(from_tag(*note));
  llvm::Value* index = place->getOperand(1);
  Builder builder(access);
  llvm::Instruction* reported = report_lane(is_past_lanes(builder, index, lanes), access, index, lanes);
  llvm::BasicBlock* after = access->getParent()->splitBasicBlock(access->getNextNode());
  reported->setSuccessor(0, after);
  if (access->use_empty()) return;
  builder.SetInsertPoint(after, after->begin());
  llvm::PHINode* result = builder.CreatePHI(access->getType(), 2);
  access->replaceAllUsesWith(result);
  result->addIncoming(access, access->getParent());
  result->addIncoming(llvm::Constant::getNullValue(access->getType()), reported->getParent());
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
    if (!compiler::is_library(*function)) {
      for (auto* access : compiler::collect<llvm::Instruction>(*function)) {
        if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(access)) {
          guard_lane(unit, access);
        } else if (checks_lanes(unit)) {
          guard_lane_in_memory(access);
        }
      }
    }
    for (auto* assumption : compiler::collect<llvm::AssumeInst>(*function)) guard_assumption(unit, assumption);
    for (auto* end : compiler::collect<llvm::UnreachableInst>(*function)) {
      Builder builder(end);
      call_service<Service::unreachable>(builder);
    }
  }
}

}  // namespace simgpu::sim
