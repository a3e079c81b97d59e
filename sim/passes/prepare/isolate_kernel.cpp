#include "abi/abi.hpp"
#include "abi/texel_format.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "memory/pages.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

llvm::Value* local_argument(Unit& unit, const llvm::Argument& parameter) {
  const Parameter& declared = unit.signature.parameters[parameter.getArgNo()];
  auto* memory = new llvm::GlobalVariable(unit.ir, llvm::Type::getInt8Ty(unit.ir.getContext()), false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, "local_argument", nullptr,
                                          llvm::GlobalValue::NotThreadLocal, compiler::local_space);
  unit.declare(*memory, {.kind = Variable::Kind::local_argument,
                         .name = declared.name,
                         .element = declared.type,
                         .index = parameter.getArgNo()});
  return memory;
}

llvm::Value* unpack_argument(Unit& unit, Builder& builder, llvm::Value* packed, const llvm::Argument& parameter) {
  const Parameter& declared = unit.signature.parameters[parameter.getArgNo()];
  const bool is_value = declared.kind == Parameter::Kind::value;
  std::uint64_t size = is_value ? declared.type.size : sizeof(std::uint64_t);
  if (declared.kind == Parameter::Kind::image) size = sizeof(ImageArgument);
  const std::uint64_t offset =
      round_up(unit.image.argument_bytes, std::min(base_alignment, llvm::PowerOf2Ceil(size + 1)));
  unit.image.argument_offsets.push_back(offset);
  unit.image.argument_bytes = offset + size;

  if (declared.kind == Parameter::Kind::local_pointer) return local_argument(unit, parameter);
  if (!is_value || !parameter.getType()->isPointerTy()) return load_fixed(builder, parameter.getType(), packed, offset);
  // A struct is passed by a pointer, which must be one that the kernel's checks know.
  llvm::Value* copy = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size));
  builder.CreateMemCpy(copy, {}, builder.CreatePtrAdd(packed, builder.getInt64(offset)), {}, size);
  return copy;
}

void make_internal(llvm::Module& module) {
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!object.isDeclaration()) object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  compiler::unmark_kernels(module);
}

}  // namespace

void isolate_all_kernels(Unit& unit) {
  make_internal(unit.ir);
  for (const Signature& kernel : unit.program.interface.kernels)
    unit.ir.getFunction(kernel.symbol)->setLinkage(llvm::GlobalValue::ExternalLinkage);
  compiler::remove_unused(unit.ir);
}

void isolate_kernel(Unit& unit) {
  llvm::Function* kernel = unit.ir.getFunction(unit.signature.symbol);
  make_internal(unit.ir);

  Builder builder(unit.ir.getContext());
  auto* type = llvm::FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy(), builder.getInt32Ty()}, false);
  unit.item = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, "simgpu.item", unit.ir);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", unit.item));
  llvm::Value* packed = call_named(builder, primitive::arguments, builder.getPtrTy(), {});
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : kernel->args()) {
    arguments.push_back(unpack_argument(unit, builder, packed, parameter));
    unit.restricted.push_back(parameter.hasNoAliasAttr());
  }
  unit.flushes_subnormals = kernel->getDenormalMode(llvm::APFloat::IEEEsingle()).outputsAreZero();
  builder.CreateCall(kernel, arguments);
  builder.CreateRet(builder.getInt32(state_done));
  compiler::remove_unused(unit.ir);
}

}  // namespace simgpu::sim
