#include "passes/service_calls.hpp"

#include <algorithm>

namespace simgpu::sim {
namespace {

constexpr llvm::StringLiteral site_tag = "simgpu.site";

template <class T>
llvm::Type* ir_type(llvm::LLVMContext& context) {
  if constexpr (std::is_void_v<T>) {
    return llvm::Type::getVoidTy(context);
  } else if constexpr (std::is_pointer_v<T>) {
    return llvm::PointerType::get(context, 0);
  } else {
    return llvm::Type::getScalarTy<T>(context);
  }
}

template <class Result, class... Parameters>
llvm::FunctionType* ir_function_type(llvm::LLVMContext& context, Result (* /*signature*/)(Parameters...)) {
  return llvm::FunctionType::get(ir_type<Result>(context), {ir_type<Parameters>(context)...}, false);
}

llvm::FunctionType* type_of(Service service, llvm::LLVMContext& context) {
  const std::array types{
#define SERVICE(name, result, parameters, attributes)                                           \
  +[](llvm::LLVMContext& own) {                                                                 \
    return ir_function_type(own, static_cast<ServiceSignature<Service::name>::Type*>(nullptr)); \
  },
#include "abi/services.def"
#undef SERVICE
  };
  return types.at(static_cast<std::size_t>(service))(context);
}

}  // namespace

llvm::CallInst* call_service(Builder& builder, Service service, llvm::ArrayRef<llvm::Value*> arguments,
                             std::optional<SiteId> site) {
  llvm::Module* module = builder.GetInsertBlock()->getModule();
  llvm::CallInst* call = builder.CreateCall(
      module->getOrInsertFunction(info_of(service).symbol, type_of(service, builder.getContext())), arguments);
  if (site) call->setMetadata(site_tag, to_tag(builder.getContext(), *site));
  return call;
}

std::optional<SiteId> site_of_service(const llvm::CallInst& call) {
  const llvm::MDNode* tag = call.getMetadata(site_tag);
  if (tag == nullptr) return std::nullopt;
  return static_cast<SiteId>(from_tag(*tag));
}

std::optional<Service> service_of(const llvm::Function& function) {
  const auto* found = std::ranges::find(service_table, std::string_view(function.getName()), &ServiceInfo::symbol);
  if (found == service_table.end()) return std::nullopt;
  return static_cast<Service>(found - service_table.begin());
}

bool is_service_with(const llvm::Function& function, ServiceAttribute attribute) {
  const auto service = service_of(function);
  return service && (info_of(*service).attributes & attribute) != 0;
}

}  // namespace simgpu::sim
