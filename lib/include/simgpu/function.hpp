/// How the templates name a `__global__` function to the library. Nothing here is part of the interface.
#pragma once

#include <simgpu/viewer.hpp>

#include <array>
#include <span>
#include <type_traits>

namespace simgpu::detail {

/// A parameter as the host's compiler sees it.
struct HostParameter {
  ElementType type{};  ///< Of the value, or of what the pointer points to.
  bool is_pointer = false, is_const = false;
  std::size_t viewer_rank = 0;
  ElementType viewer_element{};
};

template <class T>
inline constexpr HostParameter host_parameter{element_type_of<T>()};
template <class T>
inline constexpr HostParameter host_parameter<T*> = [] {
  HostParameter pointer{.is_pointer = true, .is_const = std::is_const_v<T>};
  if constexpr (!std::is_void_v<T>) pointer.type = element_type_of<std::remove_cv_t<T>>();
  return pointer;
}();
template <class T, unsigned long Rank>
inline constexpr HostParameter host_parameter<Dense<T, Rank>>{
    {ElementType::Kind::opaque, sizeof(Dense<T, Rank>)}, false, std::is_const_v<T>, Rank, stored_type_of<T>()};
template <class T, std::size_t Rank>
inline constexpr HostParameter host_parameter<Viewer<T, Rank>>{
    {ElementType::Kind::opaque, sizeof(Viewer<T, Rank>)}, false, std::is_const_v<T>, Rank, stored_type_of<T>()};

/// What NVIDIA's runtime has for a function in the current context.
struct DriverFunction {
  int status = 0;
  void* handle = nullptr;
  const char* symbol = "";
};

struct GlobalFunction {
  const void* pointer = nullptr;
  // Under `simgpu cc` the compiled code describes itself, so only nvcc's programs have these.
  DriverFunction (*resolve)(const void* pointer) = nullptr;
  std::span<const HostParameter> parameters{};
};

#if defined(__NVCC__) && !defined(__SIMGPU_CC__)
inline DriverFunction resolve_function(const void* pointer) {
  cudaFunction_t handle = nullptr;
  DriverFunction function{cudaGetFuncBySymbol(&handle, pointer), handle};
#if CUDART_VERSION >= 12030
  if (function.status == cudaSuccess) function.status = cudaFuncGetName(&function.symbol, pointer);
#endif
  return function;
}

template <class... Parameters>
GlobalFunction global_function(void (*function)(Parameters...)) {
  static constexpr std::array<HostParameter, sizeof...(Parameters)> parameters{host_parameter<Parameters>...};
  return {reinterpret_cast<const void*>(function), resolve_function, parameters};
}
#else
template <class... Parameters>
GlobalFunction global_function(void (*function)(Parameters...)) {
  return {reinterpret_cast<const void*>(function)};
}
#endif

/// A lambda or another function object, with the kernel that calls it and that takes it as its first argument.
struct Closure {
  template <class Body, class... Parameters>
  Closure(const Body& body, void (*kernel)(Body, Parameters...))
      : function(global_function(kernel)), bytes(reinterpret_cast<const char*>(std::addressof(body)), sizeof body) {
    static_assert(std::is_trivially_destructible_v<Body>,
                  "a lambda for a device cannot capture what owns memory; of a buffer or a view, capture its viewer()");
  }

  GlobalFunction function;
  std::string bytes;
};

}  // namespace simgpu::detail
