// Clang writes `array[i]` as a step with the indices 0 and i, and `pointer[i]` as one with i alone. No optimisation has
// run, so the two can still be told apart.
#include "passes/instrument/subscripts.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace simgpu::sim {
namespace {

using Step = llvm::GetElementPtrInst;

const Step* step_to(const llvm::Value* pointer) {
  while (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(pointer)) pointer = cast->getPointerOperand();
  return llvm::dyn_cast<Step>(pointer);
}

/// Whether the step stays in the object that its pointer names, as one to a vector's lane does.
bool stays_inside(const Step& step) {
  const auto* first = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand(1));
  if (first == nullptr || first->isZero()) return first != nullptr;
  const Step* before = step_to(step.getPointerOperand());
  const auto* vector =
      before != nullptr ? llvm::dyn_cast<llvm::FixedVectorType>(before->getResultElementType()) : nullptr;
  return vector != nullptr && vector->getElementType() == step.getSourceElementType() &&
         first->getValue().ult(vector->getNumElements());
}

/// Bytes at a struct's end may be its padding.
bool is_followed(const llvm::StructType& record, std::uint64_t member) {
  return llvm::any_of(record.elements().drop_front(member + 1), [](const llvm::Type* type) {
    return !(type->isArrayTy() ? type->getArrayElementType() : type)->isIntegerTy(8);
  });
}

}  // namespace

llvm::SmallVector<Subscript> subscripts_of(const llvm::Value* pointer) {
  llvm::SmallVector<const Step*> steps;
  for (const Step* step = step_to(pointer); step != nullptr && step->hasIndices();
       step = step_to(step->getPointerOperand())) {
    steps.push_back(step);
    if (!stays_inside(*step)) break;
  }
  llvm::SmallVector<Subscript> found;
  const llvm::Type* enclosed = nullptr;  // the type that the last index has led to, if more is declared after it
  for (const Step* step : llvm::reverse(steps)) {
    llvm::Type* type = step->getSourceElementType();
    for (llvm::Value* index : llvm::drop_begin(step->indices())) {
      const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
      const std::uint64_t length = type->isArrayTy() ? type->getArrayNumElements() : 0;
      if (length > (type == enclosed ? 0 : 1) && (constant == nullptr || constant->getValue().uge(length)))
        found.push_back({index, length, step->getDataLayout().getTypeAllocSize(type)});
      const auto* record = llvm::dyn_cast<llvm::StructType>(type);
      type = Step::getTypeAtIndex(type, index);
      enclosed = record == nullptr || is_followed(*record, constant->getZExtValue()) ? type : nullptr;
    }
  }
  return found;
}

bool names_member(const llvm::Value* pointer) {
  for (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer); step != nullptr && step->getNumIndices() > 1;
       step = llvm::dyn_cast<llvm::GEPOperator>(step->getPointerOperand())) {
    if (step->getSourceElementType()->isStructTy()) return true;
  }
  return false;
}

}  // namespace simgpu::sim
