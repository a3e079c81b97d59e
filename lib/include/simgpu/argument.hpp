#pragma once

#include <simgpu/buffer.hpp>
#include <simgpu/element_type.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

namespace simgpu {

/// The argument for an OpenCL `local` pointer: room for `count` elements in each group.
template <class T>
class Local {
 public:
  explicit Local(std::size_t count) : count_(count) {}

  /// The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return count_; }

 private:
  std::size_t count_;
};

namespace detail {

struct ArgumentData {
  enum class Kind : std::uint8_t { value, buffer, local, null };
  Kind kind = Kind::null;
  ElementType type{};
  std::size_t count = 0;  // of local elements
  std::string bytes{};    // a string holds a small value without allocating
  std::shared_ptr<BufferState> buffer{};
};

}  // namespace detail

/// One kernel argument. `launch` makes these itself; name the type to build a list at run time.
class SIMGPU_API Argument {
 public:
  /// A buffer, for a pointer. The argument keeps its memory alive.
  template <class T>
  explicit Argument(const Buffer<T>& buffer) : Argument(buffer.raw_, detail::element_type_of<T>(), true) {}

  /// Local memory, for an OpenCL `local` pointer.
  template <class T>
  explicit Argument(const Local<T>& local)
      : data_{.kind = Kind::local, .type = detail::element_type_of<T>(), .count = local.size()} {}

  /// A null pointer.
  explicit Argument(std::nullptr_t) {}

  /// A number, an enumerator or a plain struct, which is copied.
  template <class T>
  explicit Argument(const T& value) : data_{.kind = Kind::value, .type = detail::element_type_of<T>()} {
    static_assert(!std::is_pointer_v<T> && !std::is_array_v<T>,
                  "a kernel cannot use a host pointer or array: put the data in a simgpu::Buffer");
    static_assert(std::is_trivially_copyable_v<T>,
                  "a kernel argument is a simgpu::Buffer, a simgpu::Local, nullptr or a trivially copyable value");
    data_.bytes.assign(reinterpret_cast<const char*>(std::addressof(value)), sizeof(T));
  }

 private:
  friend detail::Access;
  friend detail::Borrow;
  using Kind = detail::ArgumentData::Kind;
  Argument(const detail::RawBuffer& buffer, detail::ElementType type, bool keeps_alive);
  detail::ArgumentData data_;
};

/// Makes the argument for one call, during which the caller keeps a buffer alive.
struct detail::Borrow {
  template <class T>
  static Argument from(const T& value) {
    return Argument(value);
  }

  template <class T>
  static Argument from(const Buffer<T>& buffer) {
    return {buffer.raw_, element_type_of<T>(), false};
  }
};

}  // namespace simgpu
