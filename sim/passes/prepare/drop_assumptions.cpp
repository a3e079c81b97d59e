#include <llvm/IR/IntrinsicInst.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// Keeps only how narrow integers are passed.
llvm::AttributeList calling_attributes(llvm::LLVMContext& context, const llvm::AttributeList& all) {
  llvm::AttributeList kept;
  for (const unsigned index : all.indexes()) {
    for (const auto kind : {llvm::Attribute::SExt, llvm::Attribute::ZExt}) {
      if (all.hasAttributeAtIndex(index, kind)) kept = kept.addAttributeAtIndex(context, index, kind);
    }
  }
  return kept;
}

void reset(llvm::Function& function) {
  const llvm::AttributeList old = function.getAttributes();
  function.setCallingConv(llvm::CallingConv::C);
  function.setAttributes(calling_attributes(function.getContext(), old));
  function.setDoesNotThrow();
  for (const llvm::StringRef name :
       {trusted_attribute, compiler::refusal_attribute, compiler::moves_bits_attribute, compiler::mixes_lanes_attribute,
        compiler::asynchronous_attribute, compiler::read_only_note, compiler::instruction_attribute}) {
    if (old.hasFnAttr(name)) function.addFnAttr(old.getFnAttr(name));
  }
  if (!old.hasFnAttr(trusted_attribute)) return;
  function.setDoesNotAccessMemory();  // but for its constant tables
  function.setWillReturn();
  if (old.hasFnAttr(llvm::Attribute::NoInline)) function.addFnAttr(llvm::Attribute::NoInline);
}

/// PTX takes -0 to be less than +0. The host's instructions return whichever comes second.
void order_zeros(llvm::IntrinsicInst* call) {
  Builder builder(call);
  llvm::Type* type = call->getType();
  llvm::Type* bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  llvm::Value* a = call->getArgOperand(0);
  llvm::Value* b = call->getArgOperand(1);
  const auto merge = call->getIntrinsicID() == llvm::Intrinsic::minnum ? llvm::Instruction::Or : llvm::Instruction::And;
  llvm::Value* tie = builder.CreateBinOp(merge, builder.CreateBitCast(a, bits), builder.CreateBitCast(b, bits));
  llvm::Value* plain = builder.Insert(call->clone());
  compiler::replace(call, builder.CreateSelect(builder.CreateFCmpOEQ(a, b), builder.CreateBitCast(tie, type), plain));
}

/// The host would round a sum of halves to a float first. A double has room for all that decides the result.
void fuse_in_doubles(llvm::IntrinsicInst* call) {
  Builder builder(call);
  llvm::Type* wide = call->getType()->getWithNewType(builder.getDoubleTy());
  llvm::SmallVector<llvm::Value*, 3> operands;
  for (llvm::Value* operand : call->args()) operands.push_back(builder.CreateFPExt(operand, wide));
  compiler::replace(
      call, builder.CreateFPTrunc(builder.CreateIntrinsic(wide, llvm::Intrinsic::fma, operands), call->getType()));
}

void relax(llvm::IntrinsicInst* call) {
  switch (call->getIntrinsicID()) {
    case llvm::Intrinsic::assume:
      if (compiler::is_library(*call->getFunction())) call->eraseFromParent();  // `guard_operations` checks the user's
      break;
    case llvm::Intrinsic::experimental_noalias_scope_decl:
    case llvm::Intrinsic::lifetime_start:
    case llvm::Intrinsic::lifetime_end:
    case llvm::Intrinsic::invariant_start:
    case llvm::Intrinsic::invariant_end:
    case llvm::Intrinsic::prefetch:
      compiler::replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
      break;
    case llvm::Intrinsic::abs:
    case llvm::Intrinsic::ctlz:
    case llvm::Intrinsic::cttz: call->setArgOperand(1, llvm::ConstantInt::getFalse(call->getContext())); break;
    case llvm::Intrinsic::fma:
      if (call->getType()->getScalarType()->isHalfTy()) fuse_in_doubles(call);
      break;
    case llvm::Intrinsic::canonicalize:  // LLVM 19 has no instruction for it on x86-64
      compiler::replace(call,
                        Builder(call).CreateFMul(call->getArgOperand(0), llvm::ConstantFP::get(call->getType(), 1.0)));
      break;
    case llvm::Intrinsic::minnum:
    case llvm::Intrinsic::maxnum: order_zeros(call); break;
    default: break;
  }
}

/// With `may_fuse`, it stays marked for `fuse_products`.
void relax(llvm::Instruction* instruction, bool may_fuse) {
  instruction->dropPoisonGeneratingAnnotations();
  if (llvm::isa<llvm::FPMathOperator>(instruction)) {
    llvm::FastMathFlags kept;
    kept.setAllowContract(may_fuse && instruction->hasAllowContract());
    instruction->copyFastMathFlags(kept);
  }
  if (llvm::isa<llvm::AllocaInst>(instruction)) return;
  // A loop's note has its line, and by now only the arguments are marked invariant.
  instruction->dropUnknownNonDebugMetadata({llvm::LLVMContext::MD_loop, llvm::LLVMContext::MD_invariant_load,
                                            instruction->getContext().getMDKindID(compiler::read_only_note),
                                            instruction->getContext().getMDKindID(compiler::moves_note),
                                            instruction->getContext().getMDKindID(compiler::lanes_note),
                                            instruction->getContext().getMDKindID(compiler::copies_note)});
  auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
  if (call == nullptr) return;
  call->setCallingConv(llvm::CallingConv::C);
  call->setTailCall(false);
  if (!llvm::isa<llvm::MemIntrinsic>(call))
    call->setAttributes(calling_attributes(call->getContext(), call->getAttributes()));
  if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call)) relax(intrinsic);
}

}  // namespace

void drop_assumptions(Unit& unit) {
  if (!unit.checked) compiler::drop_view_checks(unit.ir);
  for (llvm::Function& function : unit.ir) {
    if (!function.isIntrinsic()) reset(function);
  }
  for (auto* instruction : compiler::collect<llvm::Instruction>(unit.ir)) {
    if (instruction->getFunction() != unit.item)
      instruction->setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
    relax(instruction, unit.program.language == Language::cuda && !compiler::is_library(*instruction->getFunction()));
  }
}

}  // namespace simgpu::sim
