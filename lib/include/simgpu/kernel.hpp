#pragma once

#include <simgpu/argument.hpp>
#include <simgpu/launch.hpp>

#include <array>
#include <memory>
#include <simgpu/function.hpp>
#include <source_location>
#include <span>
#include <string>
#include <type_traits>

namespace simgpu {

namespace detail {

struct KernelState;

/// Gives `launch`'s arguments as something that converts to a span of `Argument`.
template <class... Args>
auto argument_list(const Args&... args) {
  if constexpr (sizeof...(Args) == 1 && (std::is_convertible_v<const Args&, std::span<const Argument>> && ...)) {
    return std::span<const Argument>(args...);
  } else {
    return std::array<Argument, sizeof...(Args)>{Borrow::from(args)...};
  }
}

}  // namespace detail

/// A handle to a built kernel. It holds no arguments, so threads may launch it at once.
class SIMGPU_API Kernel : public detail::Queryable<Kernel, detail::of_kernel> {
 public:
  /// A `__global__` function of this program's own, such as `scale<float>`.
  ///
  /// One that `simgpu cc` compiled runs on the simulator and on the CUDA backend, and one that nvcc compiled on the
  /// latter. Anywhere else it is `Errc::unsupported`.
  template <class... Parameters>
  [[nodiscard]] static Kernel from_function(const Device& device, void (*function)(Parameters...)) {
    return find(device, detail::global_function(function));
  }

  /// The name as the source spells it.
  [[nodiscard]] const std::string& name() const;

  /// Puts the kernel on its device's default queue and returns without waiting.
  ///
  /// `args` are the kernel's arguments, or one contiguous range of `Argument`. If they do not suit the parameters
  /// (`Errc::invalid_argument`) or `shape` does not suit the kernel and device (`Errc::invalid_launch`), nothing runs.
  template <class... Args>
  void launch(detail::Located<Launch> shape, const Args&... args) const {
    submit(shape.value, detail::argument_list(args...), shape.where);
  }

  /// The same, for a `Launch` written in braces: `kernel.launch({.global = n}, x, y)`.
  template <class... Args>
  void launch(const detail::BracedLaunch& shape, const Args&... args) const {
    submit({shape.global, shape.local, shape.offset, shape.shared_bytes}, detail::argument_list(args...), shape.where);
  }

 private:
  friend detail::Access;
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}
  static Kernel find(const Device& device, const detail::GlobalFunction& function);
  void submit(const Launch& shape, std::span<const Argument> arguments, std::source_location where) const;
  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace simgpu
