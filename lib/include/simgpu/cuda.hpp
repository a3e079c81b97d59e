/// The CUDA backend's own handles, for a program that also calls CUDA. It needs none of NVIDIA's headers.
///
/// A handle stays simgpu's, and is valid while its object lives. An object of another backend is
/// `Errc::invalid_argument`. In a program that `simgpu cc` has built, the streams, events and pointers of the device
/// from `Device::open()` are those of that program's runtime, on the simulator too.
#pragma once

#include <simgpu/native.hpp>

#include <bit>

struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct CUfunc_st;

namespace simgpu::cuda {

/// The `CUcontext`. It is the GPU's primary one, which the CUDA runtime and its libraries use too.
[[nodiscard]] inline CUctx_st* native(const Device& device) {
  return std::bit_cast<CUctx_st*>(detail::Native::of(Backend::cuda, device));
}

/// The `CUstream`, which is also a `cudaStream_t`. It is ordered against CUDA's legacy default stream.
[[nodiscard]] inline CUstream_st* native(const Queue& queue) {
  return std::bit_cast<CUstream_st*>(detail::Native::of(Backend::cuda, queue));
}

/// The `CUevent`, which is also a `cudaEvent_t`.
[[nodiscard]] inline CUevent_st* native(const Event& event) {
  return std::bit_cast<CUevent_st*>(detail::Native::of(Backend::cuda, event));
}

/// The `CUfunction`. One that was made from OpenCL C has the parameters that docs/modules.md gives.
[[nodiscard]] inline CUfunc_st* native(const Kernel& kernel) {
  return std::bit_cast<CUfunc_st*>(detail::Native::of(Backend::cuda, kernel));
}

/// The device pointer, or null for an empty buffer.
template <class T, std::size_t Rank>
[[nodiscard]] Stored<T>* native(const Buffer<T, Rank>& buffer) {
  return std::bit_cast<Stored<T>*>(detail::Native::of(Backend::cuda, buffer));
}

/// A buffer over `count` elements of the caller's device memory. The caller frees that, once the buffer is gone.
template <class T>
[[nodiscard]] Buffer<T> adopt(const Device& device, T* pointer, std::size_t count, BufferOptions options = {}) {
  return detail::Native::adopt_buffer<T>(Backend::cuda, device, std::bit_cast<std::uintptr_t>(pointer), count,
                                         std::move(options));
}

/// A queue over the caller's stream, which may be null for the default one. It must outlive the queue.
[[nodiscard]] inline Queue adopt(const Device& device, CUstream_st* stream) {
  return detail::Native::adopt_queue(Backend::cuda, device, std::bit_cast<std::uintptr_t>(stream));
}

}  // namespace simgpu::cuda
