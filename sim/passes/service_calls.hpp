/// Calls of the runtime's services, with the types that their table gives.
#pragma once

#include <optional>
#include <type_traits>

#include "abi/services.hpp"
#include "passes/primitives.hpp"

namespace simgpu::sim {

/// Without a `site`, the call gets a plain one at its own line.
llvm::CallInst* call_service(Builder& builder, Service service, llvm::ArrayRef<llvm::Value*> arguments,
                             std::optional<SiteId> site);

template <class Function>
inline constexpr std::size_t parameter_count = 0;
template <class Result, class... Parameters>
inline constexpr std::size_t parameter_count<Result(Parameters...)> = sizeof...(Parameters);

/// The same, with the number of arguments checked by the compiler.
template <Service service, class... Values>
llvm::CallInst* call_service(Builder& builder, std::optional<SiteId> site = {}, Values*... arguments) {
  static_assert(sizeof...(Values) == parameter_count<typename ServiceSignature<service>::Type>,
                "services.def gives this service another number of parameters");
  return call_service(builder, service, {static_cast<llvm::Value*>(arguments)...}, site);
}

std::optional<SiteId> site_of_service(const llvm::CallInst& call);
/// The service that the function is the declaration of, if any.
std::optional<Service> service_of(const llvm::Function& function);
bool is_service_with(const llvm::Function& function, ServiceAttribute attribute);

}  // namespace simgpu::sim
