#include "passes/instrument/shadows.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/device_library.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;
using llvm::Value;

unsigned lanes_of(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

bool is_clean(const Value* shadow) {
  return llvm::isa<llvm::Constant>(shadow) && llvm::cast<llvm::Constant>(shadow)->isNullValue();
}

class Rules {
 public:
  Rules(Builder& builder, Instruction& instruction, llvm::function_ref<Value*(Value*)> shadow_of)
      : builder_(builder),
        instruction_(instruction),
        shadow_of_(shadow_of),
        type_(shadow_type(instruction.getType())) {}

  Value* apply() {
    switch (instruction_.getOpcode()) {
      case Instruction::And: return masked(operand(0), operand(1));
      case Instruction::Or: return masked(builder_.CreateNot(operand(0)), builder_.CreateNot(operand(1)));
      case Instruction::Xor:
      case Instruction::Add:
      case Instruction::Sub:
      case Instruction::FAdd:
      case Instruction::FSub:
      case Instruction::FMul:
      case Instruction::FDiv: return either(shadow(0), shadow(1));
      case Instruction::Mul: {
        Value* bits = either(shadow(0), shadow(1));
        return builder_.CreateOr(bits, builder_.CreateNeg(bits));  // and all above them
      }
      case Instruction::Shl:
      case Instruction::LShr:
      case Instruction::AShr: {
        const auto opcode = static_cast<Instruction::BinaryOps>(instruction_.getOpcode());
        return either(builder_.CreateFreeze(builder_.CreateBinOp(opcode, shadow(0), operand(1))), spread(shadow(1)));
      }
      case Instruction::FNeg:
      case Instruction::Freeze:
      case Instruction::AddrSpaceCast: return shadow(0);
      case Instruction::BitCast: return builder_.CreateBitCast(shadow(0), type_);
      case Instruction::SExt: return builder_.CreateSExt(shadow(0), type_);
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr: return builder_.CreateZExtOrTrunc(shadow(0), type_);
      case Instruction::ICmp: return compared();
      case Instruction::Select:
        return either(builder_.CreateSelect(operand(0), shadow(1), shadow(2)), spread(shadow(0)));
      case Instruction::ExtractElement:
        return either(builder_.CreateFreeze(builder_.CreateExtractElement(shadow(0), operand(1))), spread(shadow(1)));
      case Instruction::InsertElement:
        return either(builder_.CreateFreeze(builder_.CreateInsertElement(shadow(0), shadow(1), operand(2))),
                      spread(shadow(2)));
      case Instruction::ShuffleVector: return shuffled();
      case Instruction::ExtractValue:
        return builder_.CreateExtractValue(shadow(0), llvm::cast<llvm::ExtractValueInst>(instruction_).getIndices());
      case Instruction::InsertValue:
        return builder_.CreateInsertValue(shadow(0), shadow(1),
                                          llvm::cast<llvm::InsertValueInst>(instruction_).getIndices());
      case Instruction::Call: return called(llvm::cast<llvm::CallInst>(instruction_));
      default: return from_all(instruction_.operands(), true);
    }
  }

 private:
  [[nodiscard]] Value* operand(unsigned index) const { return instruction_.getOperand(index); }
  [[nodiscard]] Value* shadow(unsigned index) const { return shadow_of_(operand(index)); }

  Value* either(Value* a, Value* b) {
    if (is_clean(a) || is_clean(b)) return is_clean(a) ? b : a;
    if (!a->getType()->isAggregateType()) return builder_.CreateOr(a, b);
    return builder_.CreateSelect(any_bit(builder_, b), b, a);
  }

  /// Any bit of a lane spoils the result's lane, or all of the result.
  Value* spread(Value* bits, bool by_lane = true) {
    if (is_clean(bits)) return llvm::Constant::getNullValue(type_);
    by_lane &= lanes_of(type_) != 0 && lanes_of(type_) == lanes_of(bits->getType());
    return all_bits_if(builder_, by_lane ? builder_.CreateIsNotNull(bits) : any_bit(builder_, bits), type_);
  }

  template <class Operands>
  Value* from_all(const Operands& operands, bool by_lane) {
    Value* result = llvm::Constant::getNullValue(type_);
    for (Value* each : operands) result = either(result, spread(shadow_of_(each), by_lane));
    return result;
  }

  /// A bit that is surely 0 in `a` or `b` decides the result's.
  Value* masked(Value* a, Value* b) {
    Value* unsure = builder_.CreateAnd(builder_.CreateOr(a, shadow(0)), builder_.CreateOr(b, shadow(1)));
    return builder_.CreateAnd(unsure, either(shadow(0), shadow(1)));
  }

  /// Two values that differ in a sure bit are surely unequal.
  Value* compared() {
    Value* bits = either(shadow(0), shadow(1));
    if (!llvm::cast<llvm::ICmpInst>(instruction_).isEquality() || !operand(0)->getType()->isIntOrIntVectorTy()) {
      return builder_.CreateIsNotNull(bits);
    }
    Value* sure_difference = builder_.CreateAnd(builder_.CreateXor(operand(0), operand(1)), builder_.CreateNot(bits));
    return builder_.CreateAnd(builder_.CreateIsNotNull(bits), builder_.CreateIsNull(sure_difference));
  }

  /// A lane that the mask leaves open counts as initialised.
  Value* shuffled() {
    const auto mask = llvm::cast<llvm::ShuffleVectorInst>(instruction_).getShuffleMask();
    llvm::SmallVector<int> chosen(mask.size());
    for (std::size_t lane = 0; lane < mask.size(); ++lane)
      chosen[lane] = static_cast<int>(lane + (mask[lane] < 0 ? mask.size() : 0));
    return builder_.CreateShuffleVector(builder_.CreateShuffleVector(shadow(0), shadow(1), mask),
                                        llvm::Constant::getNullValue(type_), chosen);
  }

  /// Calls a function that only moves bits on the shadows of its first `moved` arguments.
  Value* moved_by(llvm::CallInst& call, unsigned moved) {
    llvm::SmallVector<Value*> arguments(call.args());
    for (unsigned i = 0; i < moved; ++i) arguments[i] = builder_.CreateBitCast(shadow(i), arguments[i]->getType());
    llvm::CallInst* same = builder_.CreateCall(call.getCalledFunction(), arguments);
    same->setAttributes(call.getAttributes());
    return either(builder_.CreateBitCast(same, type_), from_all(llvm::drop_begin(call.args(), moved), true));
  }

  Value* called(llvm::CallInst& call) {
    switch (call.getIntrinsicID()) {
      case llvm::Intrinsic::fshl:
      case llvm::Intrinsic::fshr: return moved_by(call, 2);
      case llvm::Intrinsic::bswap:
      case llvm::Intrinsic::bitreverse: return moved_by(call, 1);
      case llvm::Intrinsic::fma: return either(either(shadow(0), shadow(1)), shadow(2));
      default: break;
    }
    const llvm::Function& callee = *call.getCalledFunction();
    if (const auto moved = callee.getFnAttributeAsParsedInteger(compiler::moves_bits_attribute))
      return moved_by(call, static_cast<unsigned>(moved));
    return from_all(call.args(), !callee.hasFnAttribute(compiler::mixes_lanes_attribute));
  }

  Builder& builder_;
  Instruction& instruction_;
  llvm::function_ref<Value*(Value*)> shadow_of_;
  llvm::Type* type_;
};

unsigned members_of(const llvm::Type* type) {
  return type->isStructTy() ? type->getStructNumElements() : static_cast<unsigned>(type->getArrayNumElements());
}

}  // namespace

llvm::Type* shadow_type(llvm::Type* type) {
  if (type->isArrayTy())
    return llvm::ArrayType::get(shadow_type(type->getArrayElementType()), type->getArrayNumElements());
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    llvm::SmallVector<llvm::Type*> members;
    for (llvm::Type* member : record->elements()) members.push_back(shadow_type(member));
    return llvm::StructType::get(type->getContext(), members, record->isPacked());
  }
  return type->getWithNewType(
      llvm::Type::getIntNTy(type->getContext(), type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits()));
}

Value* any_bit(Builder& builder, Value* shadow) {
  llvm::Type* type = shadow->getType();
  if (is_clean(shadow)) return builder.getFalse();
  if (type->isIntegerTy(1)) return shadow;
  if (!type->isAggregateType())
    return builder.CreateIsNotNull(type->isVectorTy() ? builder.CreateOrReduce(shadow) : shadow);
  Value* any = builder.getFalse();
  for (unsigned i = 0; i < members_of(type); ++i)
    any = builder.CreateOr(any_bit(builder, builder.CreateExtractValue(shadow, i)), any);
  return any;
}

Value* all_bits_if(Builder& builder, Value* condition, llvm::Type* type) {
  if (!type->isAggregateType()) {
    const bool splats = type->isVectorTy() && !condition->getType()->isVectorTy();
    return builder.CreateSExt(splats ? builder.CreateVectorSplat(lanes_of(type), condition) : condition, type);
  }
  Value* all = llvm::Constant::getNullValue(type);
  for (unsigned i = 0; i < members_of(type); ++i) {
    all = builder.CreateInsertValue(
        all, all_bits_if(builder, condition, llvm::ExtractValueInst::getIndexedType(type, i)), i);
  }
  return all;
}

Value* compute_shadow(Builder& builder, Instruction& instruction, llvm::function_ref<Value*(Value*)> shadow_of) {
  return Rules(builder, instruction, shadow_of).apply();
}

}  // namespace simgpu::sim
