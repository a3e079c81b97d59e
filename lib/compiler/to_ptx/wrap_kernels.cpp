#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "compiler/to_ptx/passes.hpp"
#include "module/ptx_abi.hpp"

namespace simgpu::compiler {
namespace {

using Builder = llvm::IRBuilder<>;

constexpr unsigned word = sizeof(std::uint64_t);

/// A function whose result comes from `GridDetails`, or is added to a member of it.
struct Reader {
  llvm::StringLiteral function;
  std::size_t offset;
  bool adds = false;
};

constexpr std::array readers{
    Reader{"__simgpu_global_offset", offsetof(GridDetails, offset)},
    Reader{"__simgpu_work_dimensions", offsetof(GridDetails, dimensions)},
    Reader{"llvm.nvvm.read.ptx.sreg.ctaid.y", offsetof(GridDetails, first_group), true},
    Reader{"llvm.nvvm.read.ptx.sreg.ctaid.z", offsetof(GridDetails, first_group) + word, true},
    Reader{"llvm.nvvm.read.ptx.sreg.nctaid.y", offsetof(GridDetails, groups)},
    Reader{"llvm.nvvm.read.ptx.sreg.nctaid.z", offsetof(GridDetails, groups) + word},
};

llvm::Type* details_type(llvm::LLVMContext& context) {
  return llvm::ArrayType::get(llvm::Type::getInt64Ty(context), sizeof(GridDetails) / word);
}

llvm::Value* details_in(llvm::Function* function) { return function->arg_end() - 1; }

/// Adds the details as a last parameter to each of `functions`, and to all that call them.
void pass_details(llvm::SetVector<llvm::Function*> functions) {
  for (std::size_t i = 0; i < functions.size(); ++i) {
    for (llvm::User* user : functions[i]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) functions.insert(call->getFunction());
    }
  }
  std::vector<llvm::Function*> longer;
  longer.reserve(functions.size());
  for (llvm::Function* old : functions) longer.push_back(with_more_parameters(*old, {details_type(old->getContext())}));
  for (const auto& [old, function] : llvm::zip(functions, longer)) {
    redirect_calls(*old, *function, 1);
  }
}

void read_details(llvm::Module& module, const Reader& reader) {
  for (llvm::CallInst* call : calls_of(module, reader.function)) {
    Builder builder(call);
    const auto axis = call->arg_empty() ? 0 : llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
    llvm::Value* value = builder.CreateTrunc(
        builder.CreateExtractValue(details_in(call->getFunction()), reader.offset / word + axis), call->getType());
    replace(call, reader.adds ? builder.CreateAdd(value, builder.Insert(call->clone())) : value);
  }
}

llvm::Value* local_memory(llvm::Module& module) {
  constexpr llvm::StringLiteral name = "simgpu_local_memory";
  if (llvm::Value* known = module.getNamedGlobal(name)) return known;
  auto* memory = new llvm::GlobalVariable(module, llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0),
                                          false, llvm::GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                          llvm::GlobalValue::NotThreadLocal, local_space);
  memory->setAlignment(llvm::Align(local_memory_alignment));
  return memory;
}

llvm::Type* entry_type_of(const llvm::Argument& parameter) {
  llvm::LLVMContext& context = parameter.getContext();
  llvm::Type* type = parameter.getType();
  if (type->isVectorTy()) return llvm::PointerType::get(context, generic_space);  // it goes as plain bytes
  if (!type->isPointerTy() || parameter.hasByValAttr()) return type;
  if (type->getPointerAddressSpace() == local_space) return llvm::Type::getInt32Ty(context);
  return type->getPointerAddressSpace() == constant_space ? llvm::Type::getInt64Ty(context) : type;
}

/// Turns one of the entry's parameters into the kernel's.
llvm::Value* convert(Builder& builder, llvm::Argument& given, const llvm::Argument& wanted) {
  llvm::Function& entry = *given.getParent();
  llvm::Type* type = wanted.getType();
  llvm::AttrBuilder attributes(builder.getContext());
  if (given.getType() == type) {
    entry.addParamAttrs(given.getArgNo(), attributes.merge(llvm::AttrBuilder(
                                              builder.getContext(),
                                              wanted.getParent()->getAttributes().getParamAttrs(wanted.getArgNo()))));
    return &given;
  }
  if (type->isVectorTy()) {
    const llvm::DataLayout& layout = entry.getDataLayout();
    const llvm::Align alignment = std::min(layout.getABITypeAlign(type), llvm::Align(16));
    attributes.addByValAttr(llvm::ArrayType::get(builder.getInt8Ty(), layout.getTypeAllocSize(type)));
    entry.addParamAttrs(given.getArgNo(), attributes.addAlignmentAttr(alignment));
    return builder.CreateAlignedLoad(type, &given, alignment);
  }
  if (type->getPointerAddressSpace() == constant_space) return builder.CreateIntToPtr(&given, type);
  return builder.CreatePtrAdd(local_memory(*entry.getParent()), &given);
}

void add_entry(llvm::Module& module, const Signature& signature) {
  llvm::Function* kernel = module.getFunction(signature.symbol);
  Builder builder(module.getContext());
  std::vector<llvm::Type*> types;
  for (const llvm::Argument& parameter : kernel->args()) types.push_back(entry_type_of(parameter));
  auto* entry = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), types, false),
                                       llvm::GlobalValue::ExternalLinkage, "", module);
  entry->takeName(kernel);
  entry->setConvergent();
  kernel->setName("body");
  kernel->setLinkage(llvm::GlobalValue::InternalLinkage);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& parameter : entry->args()) {
    arguments.push_back(convert(builder, parameter, *kernel->getArg(parameter.getArgNo())));
  }
  builder.CreateCall(kernel, arguments)->addFnAttr(llvm::Attribute::AlwaysInline);
  builder.CreateRetVoid();
  mark_kernel(*entry, signature.required_group);
}

}  // namespace

void wrap_kernels(llvm::Module& module, const Interface& interface) {
  unmark_kernels(module);
  llvm::SetVector<llvm::Function*> needing;
  for (const Signature& kernel : interface.kernels) needing.insert(module.getFunction(kernel.symbol));
  for (const Reader& reader : readers) {
    for (llvm::CallInst* call : calls_of(module, reader.function)) needing.insert(call->getFunction());
  }
  pass_details(std::move(needing));
  for (const Reader& reader : readers) read_details(module, reader);
  for (const Signature& kernel : interface.kernels) add_entry(module, kernel);
}

}  // namespace simgpu::compiler
