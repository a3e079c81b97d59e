/// The two ways to give a kernel cells, beside a buffer or a view itself.
#pragma once

#include <simgpu/kernel.h>
#include <simgpu/element.hpp>
#include <simgpu/raw_buffer.hpp>

#include <bit>
#include <cstddef>

namespace simgpu {

/// An address on a device, which the host must not follow. It has the bytes of a `T*` and converts to one, so a struct
/// can carry it to a CUDA kernel. OpenCL has no such pointers: there it only tells one place from another.
template <class T>
class DevicePointer {
 public:
  /// A null pointer.
  DevicePointer() = default;
  /// An address that the device's own API gave.
  explicit DevicePointer(T* address) noexcept : address_(address) {}
  /// A mutable one converts to a const one.
  template <class Mutable>
    requires std::same_as<const Mutable, T>
  DevicePointer(DevicePointer<Mutable> other) noexcept : address_(other.get()) {}

  [[nodiscard]] T* get() const noexcept { return address_; }
  operator T*() const noexcept { return address_; }
  T& operator*() const = delete;
  template <std::integral Integer>
  T& operator[](Integer) const = delete;

  /// The address that many elements on.
  template <std::integral Integer>
  [[nodiscard]] DevicePointer operator+(Integer count) const noexcept {
    return DevicePointer(address_ + count);
  }

 private:
  T* address_ = nullptr;
};

/// The argument for a kernel's `simgpu::Dense2D<T>` or `SIMGPU_DENSE2D(T, name)`, or their kin of another rank.
template <class T, std::size_t Rank = 1>
class Viewer {
 public:
  /// The kernel's own form, for a struct or a launch of your own. Like a `DevicePointer`, it is not for OpenCL.
  [[nodiscard]] Dense<Stored<T>, Rank> dense() const {
    const auto& [origin, extent, row_pitch, slice_pitch] = raw_.window();
    return {std::bit_cast<Stored<T>*>(raw_.address()), extent[2], extent[1], extent[0], slice_pitch, row_pitch};
  }

 private:
  friend detail::Inside;
  explicit Viewer(detail::RawView raw) : raw_(std::move(raw)) {}
  detail::RawView raw_;
};

}  // namespace simgpu
