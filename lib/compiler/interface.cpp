#include "compiler/interface.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugProgramInstruction.h>

#include <llvm/Analysis/ValueTracking.h>
#include <cstdlib>
#include <set>

#include "compiler/clang/clang.hpp"
#include "compiler/debug_types.hpp"
#include "compiler/ir.hpp"
#include "compiler/linking.hpp"
#include "compiler/llvm_version.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

std::size_t integer(const llvm::MDOperand& operand) {
  return llvm::mdconst::extract<llvm::ConstantInt>(operand)->getZExtValue();
}

/// `__cluster_dims__` leaves its sizes as the arguments of an annotation.
std::array<std::size_t, 3> required_cluster(const llvm::Function& kernel) {
  const llvm::GlobalVariable* notes = kernel.getParent()->getNamedGlobal("llvm.global.annotations");
  if (notes == nullptr) return {};
  for (const llvm::Use& entry : notes->getInitializer()->operands()) {
    const auto* note = llvm::cast<llvm::ConstantStruct>(entry);
    llvm::StringRef text;
    llvm::getConstantStringInfo(note->getOperand(1), text);
    const auto* sizes = llvm::dyn_cast<llvm::GlobalVariable>(note->getOperand(4)->stripPointerCasts());
    if (text != "simgpu-cluster" || note->getOperand(0)->stripPointerCasts() != &kernel || sizes == nullptr) continue;
    std::array<std::size_t, 3> cluster{1, 1, 1};
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (const llvm::Constant* size = sizes->getInitializer()->getAggregateElement(axis))
        cluster.at(axis) = size->getUniqueInteger().getZExtValue();
    }
    return cluster;
  }
  return {};
}

std::string function_name(const std::string& symbol) {
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(symbol.c_str())) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(demangler.getFunctionName(nullptr, nullptr), std::free);
  return name ? without_anonymous_namespaces(name.get()) : symbol;
}

Parameter describe_parameter(const llvm::Argument& argument, const llvm::DIType* type, Language language) {
  Parameter parameter;
  if (!argument.getType()->isPointerTy() || argument.hasByValAttr()) {
    parameter.type = describe_type(type);
    llvm::Type* stored = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    parameter.type.size = argument.getParent()->getDataLayout().getTypeAllocSize(stored);
    parameter.alignment =
        argument.getParamAlign().value_or(argument.getParent()->getDataLayout().getABITypeAlign(stored)).value();
    if (language == Language::opencl) parameter.type.name.insert(0, tag_of(type));
    if (const auto [rank, element] = viewer_arguments(type); rank != 0) {
      parameter.viewer = {rank, describe_type(element)};
      parameter.is_const = is_const(element);
    }
    return parameter;
  }
  parameter.type = describe_type(pointee_type(type));
  parameter.is_const = is_const(pointee_type(type));
  switch (argument.getType()->getPointerAddressSpace()) {
    case local_space: parameter.kind = Parameter::Kind::local_pointer; break;
    case constant_space: parameter.kind = Parameter::Kind::constant_pointer; break;
    default: parameter.kind = Parameter::Kind::global_pointer;
  }
  return parameter;
}

/// The text that OpenCL's metadata of that name has for the parameter.
std::string argument_text(const llvm::Argument& argument, llvm::StringRef name) {
  const llvm::MDNode* list = argument.getParent()->getMetadata(name);
  return list != nullptr ? llvm::cast<llvm::MDString>(list->getOperand(argument.getArgNo()))->getString().str() : "";
}

std::string hinted_type(const llvm::MDNode& hint) {
  const llvm::Type* type = llvm::mdconst::extract<llvm::Constant>(hint.getOperand(0))->getType();
  const unsigned size = llvm::Log2_32(type->getScalarSizeInBits() / 8);
  std::string name = type->isFPOrFPVectorTy() ? std::array{"", "half", "float", "double"}.at(size)
                                              : std::array{"char", "short", "int", "long"}.at(size);
  if (type->isIntOrIntVectorTy() && integer(hint.getOperand(1)) == 0) name.insert(0, "u");
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    name += std::to_string(vector->getNumElements());
  return name;
}

std::string opencl_attributes(const llvm::Function& kernel) {
  std::vector<std::string> all;
  for (const char* name : {"reqd_work_group_size", "work_group_size_hint"}) {
    if (const llvm::MDNode* sizes = kernel.getMetadata(name)) {
      all.push_back(fmt::format("{}({},{},{})", name, integer(sizes->getOperand(0)), integer(sizes->getOperand(1)),
                                integer(sizes->getOperand(2))));
    }
  }
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint"))
    all.push_back(fmt::format("vec_type_hint({})", hinted_type(*hint)));
  return fmt::to_string(fmt::join(all, " "));
}

void add_opencl_details(const llvm::Argument& argument, Parameter& parameter) {
  parameter.opencl_type = argument_text(argument, "kernel_arg_type");
  parameter.opencl_qualifiers = argument_text(argument, "kernel_arg_type_qual");
  parameter.name = argument_text(argument, "kernel_arg_name");
  const std::string base = argument_text(argument, "kernel_arg_base_type");
  const std::string access = argument_text(argument, "kernel_arg_access_qual");
  if (base == "sampler_t") {
    parameter.kind = Parameter::Kind::sampler;
    parameter.type = {base, 0, {}};
  } else if (base.starts_with("image") && !access.empty() && access != "none") {
    parameter.kind = Parameter::Kind::image;
    parameter.type = {base, 0, {}};
    parameter.opencl_access = access;
  } else if (parameter.type.name.empty()) {
    parameter.type.name = parameter.opencl_type.substr(0, parameter.opencl_type.find('*'));
  }
}

Signature describe_kernel(llvm::Function& kernel, Language language) {
  Signature signature;
  signature.symbol = kernel.getName();
  signature.name = function_name(without_unit_id(signature.symbol));
  const llvm::DISubprogram* debug = kernel.getSubprogram();
  // SPIR-V need not say what its parameters were in the source.
  const bool has_types = debug != nullptr && debug->getType() != nullptr &&
                         debug->getType()->getTypeArray().size() == kernel.arg_size() + 1;
  if (!has_types && language == Language::cuda) {
    fail(Errc::unsupported, "cannot tell the parameters of kernel {}; remove any `nodebug` attribute or `...` from it",
         signature.name);
  }
  for (const llvm::Argument& argument : kernel.args()) {
    Parameter& parameter = signature.parameters.emplace_back(describe_parameter(
        argument, has_types ? debug->getType()->getTypeArray()[argument.getArgNo() + 1] : nullptr, language));
    if (!has_types) parameter.type.name.clear();
    if (language == Language::opencl) add_opencl_details(argument, parameter);
  }
  for (const llvm::DINode* node : debug != nullptr ? debug->getRetainedNodes() : llvm::DINodeArray()) {
    const auto* variable = llvm::dyn_cast<llvm::DILocalVariable>(node);
    if (variable != nullptr && variable->isParameter() && variable->getArg() <= kernel.arg_size()) {
      signature.parameters[variable->getArg() - 1].name = variable->getName();
    }
  }
  if (const llvm::MDNode* required = kernel.getMetadata("reqd_work_group_size")) {
    for (unsigned axis = 0; axis < 3; ++axis) signature.required_group.at(axis) = integer(required->getOperand(axis));
  }
  signature.max_group_size = max_group_size(kernel);
  signature.required_cluster = required_cluster(kernel);
  signature.may_be_non_uniform =
      language == Language::opencl && kernel.getFnAttribute("uniform-work-group-size").getValueAsString() == "false";
  signature.opencl_attributes = opencl_attributes(kernel);
  return signature;
}

void resolve_name_expressions(llvm::Module& module, const Source& source, std::vector<Signature>& kernels) {
  for (std::size_t i = 0; i < source.options.kernels.size(); ++i) {
    const std::string& expression = source.options.kernels[i];
    llvm::GlobalVariable* holder = module.getNamedGlobal(fmt::format("{}{}", name_expression_prefix, i));
    const std::string symbol = holder != nullptr ? holder->getInitializer()->getName().str() : expression;
    const auto kernel = std::ranges::find(kernels, symbol, &Signature::symbol);
    if (kernel == kernels.end()) fail(Errc::not_found, "\"{}\" is not a kernel of {}", expression, source.options.name);
    kernel->aliases.push_back(expression);
    if (holder == nullptr) continue;
    holder->removeDeadConstantUsers();
    holder->eraseFromParent();
  }
}

std::optional<DeviceVariable> describe_variable(const llvm::GlobalVariable& variable) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> debug;
  variable.getDebugInfo(debug);
  const unsigned space = variable.getAddressSpace();
  if (debug.empty() || variable.isDeclaration() || (space != global_space && space != constant_space)) return {};
  const llvm::DIGlobalVariable* declared = debug.front()->getVariable();
  if (declared->getName().empty()) return {};
  const bool from_host = !llvm::isa_and_nonnull<llvm::DILocalScope>(declared->getScope());
  return DeviceVariable{from_host
                            ? without_anonymous_namespaces(llvm::demangle(without_unit_id(variable.getName().str())))
                            : declared->getName().str(),
                        variable.getName().str(),
                        variable.getDataLayout().getTypeAllocSize(variable.getValueType()),
                        describe_type(element_type(declared->getType())),
                        !variable.isConstant(),
                        from_host};
}

/// `threadIdx` and its kin have no storage, but converting one to `dim3` takes its address.
void define_builtin_variables(llvm::Module& module) {
  for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable == nullptr || !variable->isDeclaration()) continue;
    variable->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
  }
}

}  // namespace

Interface export_interface(llvm::Module& module, const Source& source) {
  for (const char* name : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* list = module.getNamedGlobal(name)) list->eraseFromParent();
  }
  Interface interface;
  std::set<const llvm::GlobalObject*> exported;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || !is_kernel(function)) continue;
    interface.kernels.push_back(describe_kernel(function, source.language));
    exported.insert(&function);
  }
  resolve_name_expressions(module, source, interface.kernels);
  for (const llvm::GlobalVariable& global : module.globals()) {
    const auto variable = describe_variable(global);
    if (!variable || (source.language == Language::opencl && global.getAddressSpace() != global_space)) continue;
    interface.variables.push_back(*variable);
    exported.insert(&global);
  }
  if (source.language == Language::cuda) define_builtin_variables(module);
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration()) continue;
    object.setComdat(nullptr);
    object.setLinkage(exported.contains(&object) ? llvm::GlobalValue::ExternalLinkage
                                                 : llvm::GlobalValue::InternalLinkage);
  }
  return interface;
}

}  // namespace simgpu::compiler
