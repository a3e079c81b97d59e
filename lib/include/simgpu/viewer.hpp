/// The two ways to give a kernel cells, beside a buffer or a view itself.
#pragma once

#include <simgpu/kernel.h>
#include <simgpu/element.hpp>
#include <simgpu/raw_buffer.hpp>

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

/// A view's cells, for a kernel. It is the argument for a `simgpu::Dense2D<T>` or `SIMGPU_DENSE2D(T, name)`, or their
/// kin of another rank. In a `.cu` file a lambda captures it, and indexes it as a `Dense`. The host cannot.
///
/// Like its view, it owns nothing.
template <class T, std::size_t Rank = 1>
class Viewer {
 public:
  using value_type = Stored<T>;

  /// An empty one.
  Viewer() = default;

  /// A mutable one converts to a const one.
  template <class Mutable>
    requires std::same_as<const Mutable, T>
  SIMGPU_FUNCTION_ Viewer(const Viewer<Mutable, Rank>& other) : raw_(other.raw_) {}

  /// The kernel's own form, for a struct or a launch of your own. Like a `DevicePointer`, it is not for OpenCL.
  [[nodiscard]] SIMGPU_FUNCTION_ Dense<Stored<T>, Rank> dense() const {
#ifndef __CUDA_ARCH__
    static_cast<void>(detail::RawView(raw_, Rank).address());  // throws if the cells are gone
#endif
    const simgpu_shape_& is = raw_.shape;
    return {static_cast<Stored<T>*>(raw_.data), is.depth, is.height, is.width, is.slice_pitch, is.row_pitch};
  }

  /// The extent along each axis, which is 1 where the rank has none, and the number of cells.
  [[nodiscard]] SIMGPU_FUNCTION_ std::size_t width() const { return raw_.shape.width; }
  [[nodiscard]] SIMGPU_FUNCTION_ std::size_t height() const { return raw_.shape.height; }
  [[nodiscard]] SIMGPU_FUNCTION_ std::size_t depth() const { return raw_.shape.depth; }
  [[nodiscard]] SIMGPU_FUNCTION_ std::size_t size() const { return width() * height() * depth(); }

#ifdef __CUDACC__
  template <class Cell>
    requires std::same_as<Cell, Stored<T>> || std::same_as<Cell, const Stored<T>>
  SIMGPU_FUNCTION_ operator Dense<Cell, Rank>() const {
    return dense();
  }

  /// A cell, by one index for each axis.
  template <class... Indices>
  __device__ __forceinline__ Stored<T>& operator()(Indices... indices) const {
    return dense()(indices...);
  }
  __device__ __forceinline__ Stored<T>& operator[](long index) const { return dense()[index]; }
  /// The first cell, and the distance from one row to the next.
  __device__ __forceinline__ Stored<T>* data() const { return dense().data(); }
  __device__ __forceinline__ std::size_t pitch_bytes() const { return dense().pitch_bytes(); }
#endif

 private:
  friend detail::Inside;
  template <class, std::size_t>
  friend class Viewer;

  explicit Viewer(const detail::RawView& view) : raw_(view.viewer()) {}

  detail::RawViewer raw_;
};

}  // namespace simgpu
