#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

llvm::Value* late_value(Builder& builder, llvm::Value* value) {
  llvm::Type* type = value->getType();
  llvm::Type* bits = builder.getIntNTy(builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type));
  llvm::Value* word = builder.CreateZExt(builder.CreateBitOrPointerCast(value, bits), builder.getInt64Ty());
  return builder.CreateBitOrPointerCast(builder.CreateTrunc(call_service<Service::late_value>(builder, {}, word), bits),
                                        type);
}

void add_late_value(llvm::Instruction& read) {
  const llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(read.uses()));
  Builder builder(read.getNextNode());
  builder.SetCurrentDebugLocation(read.getDebugLoc());
  llvm::Value* result = nullptr;
  if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&read)) {
    llvm::Value* found = late_value(builder, builder.CreateExtractValue(swap, 0));
    result = builder.CreateInsertValue(builder.CreateInsertValue(swap, found, 0),
                                       builder.CreateICmpEQ(found, swap->getCompareOperand()), 1);
  } else {
    result = late_value(builder, &read);
  }
  for (llvm::Use* use : uses) use->set(result);
}

}  // namespace

void add_late_values(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    for (const Mark mark : marks_in(*function)) {
      if (mark.has(may_miss)) add_late_value(*mark.access<llvm::Instruction>());
    }
  }
}

}  // namespace simgpu::sim
