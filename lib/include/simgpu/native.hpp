/// What opencl.hpp and cuda.hpp stand on. Include one of those instead.
#pragma once

#include <simgpu/simgpu.hpp>

#include <cstdint>

namespace simgpu::detail {

/// Each call throws `Errc::invalid_argument` unless the object belongs to `backend`.
struct SIMGPU_API Native {
  static std::uintptr_t of(Backend backend, const Device& device);
  static std::uintptr_t of(Backend backend, const Queue& queue);
  static std::uintptr_t of(Backend backend, const Event& event);
  static std::uintptr_t of(Backend backend, const Program& program);
  static std::uintptr_t of(Backend backend, const Kernel& kernel);
  static std::uintptr_t of(Backend backend, const RawBuffer& buffer);

  template <class T, std::size_t Rank>
  static std::uintptr_t of(Backend backend, const Buffer<T, Rank>& buffer) {
    return of(backend, Inside::raw(buffer));
  }

  static Device device_of(const Device& device) { return device; }
  static Device device_of(const Queue& queue) { return queue.device(); }
  static Device device_of(const Event& event);
  static Device device_of(const Program& program);
  static Device device_of(const Kernel& kernel);
  template <class T, std::size_t Rank>
  static Device device_of(const Buffer<T, Rank>& buffer) {
    return buffer.location().device();
  }

  static Queue adopt_queue(Backend backend, const Device& device, std::uintptr_t handle);
  static RawBuffer adopt_memory(Backend backend, const Device& device, std::uintptr_t handle, ElementType type,
                                std::size_t count, BufferOptions options);

  template <class T>
  static Buffer<T> adopt_buffer(Backend backend, const Device& device, std::uintptr_t handle, std::size_t count,
                                BufferOptions options) {
    return Inside::make<Buffer<T>>(
        adopt_memory(backend, device, handle, stored_type_of<T>(), count, std::move(options)));
  }
};

}  // namespace simgpu::detail
