#pragma once

#include <simgpu/device.hpp>
#include <simgpu/element_type.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace simgpu {

/// What kernels may do with a buffer. The host may always read and write it. Later releases may add flags.
enum class MemoryFlags : std::uint32_t {  // NOLINT(performance-enum-size)
  read_write = 1,
  write_only = 2,
  read_only = 4,
};

/// What a buffer is made with, beside its contents.
struct BufferOptions {
  std::string label{};  ///< Names the buffer in findings and errors.
  /// On the simulator, a kernel that goes against them has an `access-flags` finding.
  MemoryFlags flags = MemoryFlags::read_write;
};

namespace detail {

struct Borrow;
struct BufferState;
struct Native;

/// The part of `Buffer<T>` that does not depend on `T`. Counts are in elements.
class SIMGPU_API RawBuffer {
 public:
  RawBuffer() = default;
  RawBuffer(const Device& device, ElementType type, std::size_t count, BufferOptions options);
  RawBuffer(const RawBuffer& other);
  RawBuffer(RawBuffer&&) noexcept = default;
  RawBuffer& operator=(const RawBuffer& other);
  RawBuffer& operator=(RawBuffer&&) noexcept = default;
  ~RawBuffer() = default;

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] std::uint64_t id() const noexcept;
  [[nodiscard]] std::string label() const;
  [[nodiscard]] MemoryFlags flags() const noexcept;
  void load(void* target, std::size_t count) const;
  void store(const void* source, std::size_t count);
  void fill(const void* element);

 private:
  friend Access;
  explicit RawBuffer(std::shared_ptr<BufferState> state) : state_(std::move(state)) {}
  std::shared_ptr<BufferState> state_;
};

template <class R, class T>
concept RangeOf = std::ranges::input_range<R> && std::same_as<std::ranges::range_value_t<R>, T>;

}  // namespace detail

/// An array in a device's memory. Copying is deep and moving is free.
///
/// Every call that touches the contents blocks, runs behind the work on the device's default queue, and throws `Fault`
/// as any wait does. A buffer destroyed while a launch needs it lives until that launch ends.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "a simgpu::Buffer's elements must be trivially copyable");

 public:
  using value_type = T;

  /// An empty buffer on no device.
  Buffer() = default;

  /// `count` copies of `value`.
  Buffer(const Device& device, std::size_t count, const T& value, BufferOptions options = {})
      : raw_(device, detail::element_type_of<T>(), count, std::move(options)) {
    fill(value);
  }

  /// A copy of `values`.
  template <detail::RangeOf<T> R>
  Buffer(const Device& device, R&& values, BufferOptions options = {}) {
    with_array(std::forward<R>(values), [&](const void* data, std::size_t count) {
      raw_ = detail::RawBuffer(device, detail::element_type_of<T>(), count, std::move(options));
      raw_.store(data, count);
    });
  }

  /// `count` elements whose values are unspecified until they are written.
  [[nodiscard]] static Buffer uninitialized(const Device& device, std::size_t count, BufferOptions options = {}) {
    return Buffer(detail::RawBuffer(device, detail::element_type_of<T>(), count, std::move(options)));
  }

  /// The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return raw_.size(); }
  /// `size() * sizeof(T)`.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size() * sizeof(T); }
  /// Whether `size()` is 0.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  /// 1, 2, 3, ... on each device, never reused. It is 0 for a program's variable and for a buffer on no device.
  [[nodiscard]] std::uint64_t id() const noexcept { return raw_.id(); }
  /// The label that the buffer was made with.
  [[nodiscard]] std::string label() const { return raw_.label(); }
  /// The flags that the buffer was made with.
  [[nodiscard]] MemoryFlags flags() const noexcept { return raw_.flags(); }

  /// Copies the contents to `target`. Another length than `size()` is `Errc::size_mismatch`.
  void load(std::span<T> target) const { raw_.load(target.data(), target.size()); }

  /// Replaces the contents with `values`. Another length than `size()` is `Errc::size_mismatch`.
  template <detail::RangeOf<T> R>
  void store(R&& values) {
    with_array(std::forward<R>(values), [&](const void* data, std::size_t count) { raw_.store(data, count); });
  }

  /// Sets every element to `value`.
  void fill(const T& value) { raw_.fill(std::addressof(value)); }

  /// The contents, on the host.
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<Stored> values(size());
    raw_.load(values.data(), values.size());
    if constexpr (std::is_same_v<Stored, T>) {
      return values;
    } else {
      return {values.begin(), values.end()};
    }
  }

  /// Exchanges two buffers without copying.
  void swap(Buffer& other) noexcept { std::swap(raw_, other.raw_); }

 private:
  friend class Argument;
  friend class Program;
  friend detail::Borrow;
  friend detail::Native;

  // std::vector<bool> is no array.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;

  explicit Buffer(detail::RawBuffer raw) : raw_(std::move(raw)) {}

  template <class R, class Use>
  static void with_array(R&& values, const Use& use) {
    if constexpr (std::ranges::contiguous_range<R> && std::ranges::sized_range<R>) {
      use(std::ranges::data(values), std::ranges::size(values));
    } else {
      std::vector<Stored> array;
      for (auto&& value : std::forward<R>(values)) array.push_back(value);
      use(array.data(), array.size());
    }
  }

  detail::RawBuffer raw_;
};

}  // namespace simgpu
