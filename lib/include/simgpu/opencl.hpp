/// The OpenCL backend's own handles, for a program that also calls OpenCL. It needs none of Khronos's headers.
///
/// `native` does not retain what it returns, and `adopt` retains what it is given. An object of another backend is
/// `Errc::invalid_argument`, but the simulator answers the queries too.
#pragma once

#include <simgpu/native.hpp>

#include <algorithm>
#include <bit>

struct _cl_context;
struct _cl_device_id;
struct _cl_command_queue;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_program;

namespace simgpu::detail {

/// One native parameter of an object.
struct SIMGPU_API OpenclQuery {
  template <class Object>
  OpenclQuery(const Object& asked_of, std::uint32_t asked, std::uint32_t argument)
      : subject(Object::subject),
        object(&asked_of),
        device(Native::device_of(asked_of)),
        parameter(asked),
        index(argument) {
    if constexpr (Object::subject == of_buffer) object = &Inside::raw(asked_of);
    if (device.backend() != Backend::sim) handle = Native::of(Backend::opencl, asked_of);
  }

  [[nodiscard]] std::size_t length() const;
  /// The value must fill `room`. With `measured`, the driver has just given that length.
  void read(std::span<std::byte> room, bool measured) const;

  Subject subject;
  const void* object;  ///< The handle, or a `RawBuffer`.
  std::uintptr_t handle = 0;
  Device device;
  std::uint32_t parameter, index;
};

}  // namespace simgpu::detail

namespace simgpu {

/// Specialise this to have `opencl::info` make a type of your own from a query's bytes:
///
///     static Version from_bytes(std::span<const std::byte>);
template <class T>
struct FromOclInfo {};

}  // namespace simgpu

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

/// The `cl_program`.
[[nodiscard]] inline _cl_program* native(const Program& program) {
  return std::bit_cast<_cl_program*>(detail::Native::of(Backend::opencl, program));
}

/// The `cl_kernel`. A launch through simgpu may set any of its arguments.
[[nodiscard]] inline _cl_kernel* native(const Kernel& kernel) {
  return std::bit_cast<_cl_kernel*>(detail::Native::of(Backend::opencl, kernel));
}

/// The `cl_mem`, or null for an empty buffer.
template <class T, std::size_t Rank>
[[nodiscard]] _cl_mem* native(const Buffer<T, Rank>& buffer) {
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

/// The bytes of a native parameter, such as `CL_DEVICE_VERSION`, of a device, buffer, program, kernel, queue or event.
///
/// A device also answers for its platform and context, a program for its build, a kernel for its group and for its
/// argument `index`, and an event for its times. A length that changes between the two calls is `Errc::size_mismatch`.
template <class Object>
[[nodiscard]] std::vector<std::byte> info_raw(const Object& object, std::uint32_t parameter, std::uint32_t index = 0) {
  const detail::OpenclQuery query(object, parameter, index);
  std::vector<std::byte> bytes(query.length());
  query.read(bytes, true);
  return bytes;
}

/// The same with no allocation. Another length than `Size` is `Errc::size_mismatch`.
template <std::size_t Size, class Object>
[[nodiscard]] std::array<std::byte, Size> info_raw_sized(const Object& object, std::uint32_t parameter,
                                                         std::uint32_t index = 0) {
  std::array<std::byte, Size> bytes{};
  detail::OpenclQuery(object, parameter, index).read(bytes, false);
  return bytes;
}

/// The same as a type that has a `FromOclInfo`, a `bool` for a `cl_bool`, a `std::string`, a `std::vector` or a
/// trivially copyable `T`, whose size must suit the length.
template <class T, class Object>
[[nodiscard]] T info(const Object& object, std::uint32_t parameter, std::uint32_t index = 0) {
  // NOLINTBEGIN(bugprone-sizeof-expression): a handle is a pointer
  if constexpr (requires { &FromOclInfo<T>::from_bytes; }) {
    return FromOclInfo<T>::from_bytes(info_raw(object, parameter, index));
  } else if constexpr (std::is_same_v<T, bool>) {
    return info<std::uint32_t>(object, parameter, index) != 0;
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    return std::bit_cast<T>(info_raw_sized<sizeof(T)>(object, parameter, index));
  } else {
    constexpr std::size_t each = sizeof(typename T::value_type);
    const std::vector<std::byte> bytes = info_raw(object, parameter, index);
    if (bytes.size() % each != 0) {
      throw Error(Errc::size_mismatch, "an OpenCL parameter's " + std::to_string(bytes.size()) +
                                           " bytes are no list of elements of " + std::to_string(each));
    }
    T values(bytes.size() / each, {});
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(values.data()));
    if constexpr (std::is_same_v<T, std::string>) values.erase(values.find_last_not_of('\0') + 1);
    return values;
  }
  // NOLINTEND(bugprone-sizeof-expression)
}

}  // namespace simgpu::opencl
