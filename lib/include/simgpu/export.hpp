#pragma once

#if __cplusplus < 202002L
#error "simgpu needs C++20: set cpp_std=c++20 in Meson, or pass -std=c++20"
#endif

/// Marks what the shared library exports. Every other symbol is hidden.
#define SIMGPU_API __attribute__((visibility("default")))

/// Names in `detail` are no part of the interface and may change in any release.
namespace simgpu::detail {
struct Access;

/// The way for the public templates to one another's untyped part.
struct Inside {
  template <class Typed>
  static auto& raw(Typed& typed) {
    return typed.raw_;
  }

  template <class Typed, class Raw>
  static Typed make(Raw raw) {
    return Typed(static_cast<Raw&&>(raw));
  }
};

}  // namespace simgpu::detail
