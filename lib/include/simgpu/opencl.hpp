/// The OpenCL backend's own handles, for a program that also calls OpenCL. It needs none of Khronos's headers.
///
/// `native` does not retain what it returns, and `adopt` retains what it is given. An object of another backend is
/// `Errc::invalid_argument`.
#pragma once

#include <simgpu/native.hpp>

#include <bit>

struct _cl_context;
struct _cl_device_id;
struct _cl_command_queue;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;

namespace simgpu::opencl {

/// The `cl_context`.
[[nodiscard]] inline _cl_context* native(const Device& device) {
  return std::bit_cast<_cl_context*>(detail::Native::of(Backend::opencl, device));
}

/// The `cl_device_id`.
[[nodiscard]] SIMGPU_API _cl_device_id* device_id(const Device& device);

/// The `cl_command_queue`.
[[nodiscard]] inline _cl_command_queue* native(const Queue& queue) {
  return std::bit_cast<_cl_command_queue*>(detail::Native::of(Backend::opencl, queue));
}

/// The `cl_event`.
[[nodiscard]] inline _cl_event* native(const Event& event) {
  return std::bit_cast<_cl_event*>(detail::Native::of(Backend::opencl, event));
}

/// The `cl_kernel`. Each launch through simgpu sets all of its arguments.
[[nodiscard]] inline _cl_kernel* native(const Kernel& kernel) {
  return std::bit_cast<_cl_kernel*>(detail::Native::of(Backend::opencl, kernel));
}

/// The `cl_mem`, or null for an empty buffer.
template <class T>
[[nodiscard]] _cl_mem* native(const Buffer<T>& buffer) {
  return std::bit_cast<_cl_mem*>(detail::Native::of(Backend::opencl, buffer));
}

/// A device in the caller's context, so that it can adopt that context's buffers and queues.
[[nodiscard]] SIMGPU_API Device adopt(_cl_context* context, _cl_device_id* device);

/// A buffer over the first `count` elements of the caller's.
template <class T>
[[nodiscard]] Buffer<T> adopt(const Device& device, _cl_mem* memory, std::size_t count, BufferOptions options = {}) {
  return detail::Native::adopt_buffer<T>(Backend::opencl, device, std::bit_cast<std::uintptr_t>(memory), count,
                                         std::move(options));
}

/// A queue over the caller's, which must be in order. Its events have times only if it has profiling.
[[nodiscard]] inline Queue adopt(const Device& device, _cl_command_queue* queue) {
  return detail::Native::adopt_queue(Backend::opencl, device, std::bit_cast<std::uintptr_t>(queue));
}

}  // namespace simgpu::opencl
