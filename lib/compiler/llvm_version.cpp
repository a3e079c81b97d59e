#include "compiler/llvm_version.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/DIBuilder.h>

#include "compiler/debug_types.hpp"
#include "compiler/ir.hpp"

namespace simgpu::compiler {

#if LLVM_VERSION_MAJOR == 19

namespace {

constexpr llvm::StringLiteral annotations_name = "nvvm.annotations";

/// The value that the module's annotations give the function for `key`, or 0.
std::size_t annotation(const llvm::Function& function, llvm::StringRef key) {
  const llvm::NamedMDNode* annotations = function.getParent()->getNamedMetadata(annotations_name);
  if (annotations == nullptr) return 0;
  for (const llvm::MDNode* node : annotations->operands()) {
    if (node->getNumOperands() != 3 || !node->getOperand(1).equalsStr(key)) continue;
    if (llvm::mdconst::dyn_extract_or_null<llvm::Function>(node->getOperand(0)) == &function)
      return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(2))->getZExtValue();
  }
  return 0;
}

void annotate(llvm::Function& function, llvm::StringRef key, std::size_t value) {
  llvm::LLVMContext& context = function.getContext();
  llvm::Constant* number = llvm::IRBuilder<>(context).getInt32(value);
  function.getParent()
      ->getOrInsertNamedMetadata(annotations_name)
      ->addOperand(llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&function), llvm::MDString::get(context, key),
                                               llvm::ValueAsMetadata::get(number)}));
}

}  // namespace

std::vector<std::string> opencl_version_flags() { return {"-Xclang", "-fpreserve-vec3-type"}; }

std::string usable_libclc(const std::string& path) { return path; }

void normalize(llvm::Module& /*module*/) {}

bool is_kernel(const llvm::Function& function) { return annotation(function, "kernel") != 0; }

std::size_t max_group_size(const llvm::Function& kernel) { return annotation(kernel, "maxntidx"); }

void mark_kernel(llvm::Function& function, const std::array<std::size_t, 3>& required_group) {
  annotate(function, "kernel", 1);
  for (std::size_t axis = 0; axis < 3 && required_group[0] != 0; ++axis)
    annotate(function, std::string("reqntid") + "xyz"[axis], required_group.at(axis));
}

void unmark_kernels(llvm::Module& module) {
  if (llvm::NamedMDNode* annotations = module.getNamedMetadata(annotations_name)) annotations->eraseFromParent();
}

void expose_kernels(llvm::Module& /*module*/) {}

void name_barriers(llvm::Module& /*module*/) {}

void set_triple(llvm::Module& module, llvm::StringRef triple) { module.setTargetTriple(triple); }

void set_nvptx_target(llvm::Module& module, llvm::StringRef triple) {
  set_triple(module, triple);
  module.setDataLayout("e-i64:64-i128:128-v16:16-v32:32-n16:32:64");
}

llvm::Intrinsic::ID intrinsic_named(llvm::StringRef name) { return llvm::Function::lookupIntrinsicID(name); }

llvm::Function* declare_intrinsic(llvm::Module& module, llvm::Intrinsic::ID id, llvm::ArrayRef<llvm::Type*> types) {
  return llvm::Intrinsic::getDeclaration(&module, id, types);
}

void mark_not_captured(llvm::Argument& pointer) { pointer.addAttr(llvm::Attribute::NoCapture); }

bool is_opencl(const llvm::DICompileUnit& unit) { return unit.getSourceLanguage() == llvm::dwarf::DW_LANG_OpenCL; }

void declare_variable(llvm::DIBuilder& builder, llvm::Value* storage, llvm::DILocalVariable* variable,
                      llvm::DIExpression* expression, const llvm::DILocation* at, llvm::Instruction* before) {
  builder.insertDeclare(storage, variable, expression, at, before);
}

#else

namespace {

/// LLVM's own mark is a calling convention, and a function that has it may not be called.
constexpr llvm::StringLiteral kernel_attribute = "simgpu-kernel";

/// Clang compiles an OpenCL kernel's body as a function with this prefix, which the kernel and other kernels call.
constexpr llvm::StringLiteral body_prefix = "__clang_ocl_kern_imp_";

/// A struct is passed alike to both, so the body can be the kernel.
void merge_with_kernel(llvm::Function& body) {
  const std::string name = body.getName().drop_front(body_prefix.size()).str();
  if (llvm::Function* stub = body.getParent()->getFunction(name)) {
    body.setAttributes(stub->getAttributes());
    body.setCallingConv(stub->getCallingConv());
    stub->replaceAllUsesWith(&body);
    stub->eraseFromParent();
  }
  body.setName(name);
  if (llvm::DISubprogram* debug = body.getSubprogram()) debug->replaceLinkageName(nullptr);
}

bool has_lanes(const llvm::Value* value, unsigned count) {
  const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  return type != nullptr && type->getNumElements() == count;
}

/// The vector of three that the value widens with an undefined lane, or null.
llvm::Value* three_lanes_of(llvm::Value* value) {
  if (!has_lanes(value, 4)) return nullptr;
  if (auto* constant = llvm::dyn_cast<llvm::ConstantVector>(value)) {
    if (!llvm::isa<llvm::UndefValue>(constant->getOperand(3))) return nullptr;
    return llvm::ConstantVector::get({constant->getOperand(0), constant->getOperand(1), constant->getOperand(2)});
  }
  auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(value);
  const bool widens = shuffle != nullptr && has_lanes(shuffle->getOperand(0), 3) &&
                      llvm::isa<llvm::UndefValue>(shuffle->getOperand(1)) &&
                      shuffle->getShuffleMask() == llvm::ArrayRef{0, 1, 2, 3};
  return widens ? shuffle->getOperand(0) : nullptr;
}

/// Clang loads and stores a vector of three as one of four, which would touch its padding.
void narrow_vectors_of_three(llvm::Module& module) {
  for (auto* store : collect<llvm::StoreInst>(module)) {
    llvm::Value* wide = store->getValueOperand();
    llvm::Value* narrow = three_lanes_of(wide);
    if (narrow == nullptr) continue;
    store->setOperand(0, narrow);
    if (auto* shuffle = llvm::dyn_cast<llvm::Instruction>(wide); shuffle != nullptr && shuffle->use_empty())
      shuffle->eraseFromParent();
  }
  for (auto* shuffle : collect<llvm::ShuffleVectorInst>(module)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(shuffle->getOperand(0));
    if (load == nullptr || !load->hasOneUse() || !has_lanes(load, 4) ||
        shuffle->getShuffleMask() != llvm::ArrayRef{0, 1, 2}) {
      continue;
    }
    load->mutateType(shuffle->getType());
    replace(shuffle, load);
  }
}

/// Clang calls all that is in CUDA's constant memory a constant, although the host may write it.
void let_host_write(llvm::GlobalVariable& variable) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> debug;
  variable.getDebugInfo(debug);
  if (!variable.isExternallyInitialized() || debug.empty()) return;
  const llvm::DIType* type = debug.front()->getVariable()->getType();
  if (!is_const(type) && !is_const(element_type(type))) variable.setConstant(false);
}

/// A launch from a kernel packs its arguments into a buffer. The passes want a call of the kernel.
void unpack_child_launch(llvm::CallInst& launch) {
  auto* kernel = llvm::dyn_cast<llvm::Function>(launch.getArgOperand(0));
  auto* request = llvm::dyn_cast<llvm::CallInst>(launch.getArgOperand(1));
  if (kernel == nullptr || request == nullptr || !llvm::isa<llvm::ConstantInt>(request->getArgOperand(1))) return;
  llvm::IRBuilder<> builder(&launch.getFunction()->front().front());
  const std::uint64_t size = llvm::cast<llvm::ConstantInt>(request->getArgOperand(1))->getZExtValue();
  llvm::AllocaInst* buffer = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size));
  buffer->setAlignment(llvm::Align(64));
  replace(request, buffer);
  launch.setArgOperand(0, llvm::Constant::getNullValue(kernel->getType()));

  builder.SetInsertPoint(launch.getNextNode());
  builder.SetCurrentDebugLocation(launch.getDebugLoc());
  const llvm::DataLayout& layout = kernel->getDataLayout();
  std::vector<llvm::Value*> arguments;
  std::uint64_t offset = 0;
  for (const llvm::Argument& parameter : kernel->args()) {
    const bool is_struct = parameter.hasByValAttr();
    llvm::Type* type = is_struct ? parameter.getParamByValType() : parameter.getType();
    offset = llvm::alignTo(offset, is_struct ? parameter.getParamAlign().valueOrOne() : layout.getABITypeAlign(type));
    llvm::Value* place = builder.CreatePtrAdd(buffer, builder.getInt64(offset));
    arguments.push_back(is_struct ? place : builder.CreateLoad(type, place));
    offset += layout.getTypeAllocSize(type);
  }
  builder.CreateCall(kernel, arguments)
      ->setAttributes(kernel->getAttributes().removeFnAttributes(kernel->getContext()));
}

}  // namespace

std::vector<std::string> opencl_version_flags() { return {}; }

// That file leaves some math to NVIDIA's libdevice, and the one beside it has all.
std::string usable_libclc(const std::string& path) {
  llvm::StringRef start = path;
  return start.consume_back("nvidiacl.bc") ? start.str() + ".bc" : path;
}

void normalize(llvm::Module& module) {
  if (module.getNamedMetadata("opencl.ocl.version") != nullptr) {
    std::vector<llvm::Function*> bodies;
    for (llvm::Function& function : module) {
      if (function.getName().starts_with(body_prefix)) bodies.push_back(&function);
    }
    for (llvm::Function* body : bodies) merge_with_kernel(*body);
    narrow_vectors_of_three(module);
  }
  for (llvm::GlobalVariable& variable : module.globals()) let_host_write(variable);
  for (llvm::CallInst* launch : calls_of(module, "cudaLaunchDevice")) unpack_child_launch(*launch);
  for (llvm::Function& function : module) {
    const llvm::CallingConv::ID convention = function.getCallingConv();
    if (convention != llvm::CallingConv::PTX_Kernel && convention != llvm::CallingConv::SPIR_KERNEL) continue;
    mark_kernel(function);
    function.setCallingConv(llvm::CallingConv::C);
    for (llvm::CallInst* call : calls_of(module, function.getName())) call->setCallingConv(llvm::CallingConv::C);
  }
}

bool is_kernel(const llvm::Function& function) { return function.hasFnAttribute(kernel_attribute); }

std::size_t max_group_size(const llvm::Function& kernel) {
  return kernel.getFnAttributeAsParsedInteger("nvvm.maxntid");
}

void mark_kernel(llvm::Function& function, const std::array<std::size_t, 3>& required_group) {
  function.addFnAttr(kernel_attribute);
  if (required_group[0] != 0) function.addFnAttr("nvvm.reqntid", fmt::to_string(fmt::join(required_group, ",")));
}

void unmark_kernels(llvm::Module& module) {
  for (llvm::Function& function : module) function.removeFnAttr(kernel_attribute);
}

void expose_kernels(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (is_kernel(function)) function.setCallingConv(llvm::CallingConv::PTX_Kernel);
  }
}

void name_barriers(llvm::Module& module) {
  for (llvm::CallInst* call : calls_of(module, "llvm.nvvm.barrier.cta.sync.aligned.all")) {
    llvm::IRBuilder<> builder(call);
    llvm::Value* number = call->getArgOperand(0);
    if (number == builder.getInt32(0)) {
      builder.CreateCall(module.getOrInsertFunction("llvm.nvvm.barrier0", builder.getVoidTy()));
    } else {
      builder.CreateCall(module.getOrInsertFunction("llvm.nvvm.bar.sync", call->getFunctionType()), number);
    }
    call->eraseFromParent();
  }
  for (const std::string vote : {"popc", "and", "or"}) {
    for (llvm::CallInst* call : calls_of(module, "llvm.nvvm.barrier.cta.red." + vote + ".aligned.all")) {
      llvm::IRBuilder<> builder(call);
      llvm::Type* word = builder.getInt32Ty();
      llvm::Value* result = builder.CreateCall(module.getOrInsertFunction("llvm.nvvm.barrier0." + vote, word, word),
                                               builder.CreateZExt(call->getArgOperand(1), word));
      replace(call, builder.CreateTrunc(result, call->getType()));
    }
  }
}

void set_triple(llvm::Module& module, llvm::StringRef triple) { module.setTargetTriple(llvm::Triple(triple)); }

void set_nvptx_target(llvm::Module& module, llvm::StringRef triple) {
  set_triple(module, triple);
  module.setDataLayout(module.getTargetTriple().computeDataLayout());
}

llvm::Intrinsic::ID intrinsic_named(llvm::StringRef name) { return llvm::Intrinsic::lookupIntrinsicID(name); }

llvm::Function* declare_intrinsic(llvm::Module& module, llvm::Intrinsic::ID id, llvm::ArrayRef<llvm::Type*> types) {
  return llvm::Intrinsic::getOrInsertDeclaration(&module, id, types);
}

void mark_not_captured(llvm::Argument& pointer) {
  pointer.addAttr(llvm::Attribute::getWithCaptureInfo(pointer.getContext(), llvm::CaptureInfo::none()));
}

bool is_opencl(const llvm::DICompileUnit& unit) {
  return unit.getSourceLanguage().getName() == llvm::dwarf::DW_LANG_OpenCL;
}

void declare_variable(llvm::DIBuilder& builder, llvm::Value* storage, llvm::DILocalVariable* variable,
                      llvm::DIExpression* expression, const llvm::DILocation* at, llvm::Instruction* before) {
  builder.insertDeclare(storage, variable, expression, at, before->getIterator());
}

#endif

}  // namespace simgpu::compiler
