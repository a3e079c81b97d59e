#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir.hpp"
#include "compiler/to_ptx/passes.hpp"

namespace simgpu::compiler {
namespace {

bool is_constant_pointer(const llvm::Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == constant_space;
}

/// The same bits, as a global pointer. Offsets stay outside the conversion, where addressing modes can take them.
llvm::Value* as_global(llvm::IRBuilder<>& builder, llvm::Value* pointer) {
  if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
    const llvm::SmallVector<llvm::Value*> indices(step->indices());
    return builder.CreateGEP(step->getSourceElementType(), as_global(builder, step->getPointerOperand()), indices);
  }
  return builder.CreateIntToPtr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), builder.getPtrTy(global_space));
}

void redirect(llvm::Instruction* instruction) {
  llvm::IRBuilder<> builder(instruction);
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(instruction);
  if (copy != nullptr && is_constant_pointer(copy->getRawSource())) {
    replace(copy,
            builder.CreateMemCpy(copy->getRawDest(), copy->getDestAlign(), as_global(builder, copy->getRawSource()),
                                 copy->getSourceAlign(), copy->getLength()));
  } else if (llvm::isa<llvm::LoadInst, llvm::AddrSpaceCastInst>(instruction) &&
             is_constant_pointer(instruction->getOperand(0))) {
    instruction->setOperand(0, as_global(builder, instruction->getOperand(0)));
    if (llvm::isa<llvm::LoadInst>(instruction)) {
      instruction->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
    }
  }
}

}  // namespace

void move_constants(llvm::Module& module) {
  std::vector<llvm::Constant*> constants;
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.getAddressSpace() == constant_space) constants.push_back(&global);
  }
  llvm::convertUsersOfConstantsToInstructions(constants);
  for (auto* instruction : collect<llvm::Instruction>(module)) redirect(instruction);
  for (llvm::Constant* constant : constants) {
    auto* old = llvm::cast<llvm::GlobalVariable>(constant);
    auto* moved = new llvm::GlobalVariable(module, old->getValueType(), true, old->getLinkage(), old->getInitializer(),
                                           "", old, llvm::GlobalValue::NotThreadLocal, global_space);
    moved->setAlignment(old->getAlign());
    moved->takeName(old);
    llvm::Constant* address = llvm::ConstantExpr::getPtrToInt(moved, llvm::Type::getInt64Ty(module.getContext()));
    old->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(address, old->getType()));
    old->eraseFromParent();
  }
}

}  // namespace simgpu::compiler
