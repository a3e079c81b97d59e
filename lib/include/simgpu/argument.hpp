#pragma once

#include <simgpu/buffer.hpp>
#include <simgpu/var.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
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

/// Specialise this to pass a type of your own to kernels. `to_device` returns anything that is an argument already:
///
///     static float to_device(const Celsius&);
///
/// Numbers, enumerators, vectors, trivially copyable structs, buffers, views, viewers, `Var`, `Local`, `DevicePointer`,
/// `nullptr` and the types that have a `BufferElement` need none.
template <class T>
struct KernelArg {};

namespace detail {

struct Borrow;

struct ArgumentData {
  enum class Kind : std::uint8_t { value, buffer, local, null, viewer, pointer };
  Kind kind = Kind::null;
  ElementType type{};
  std::size_t count = 0;  // of local elements
  std::string bytes{};    // a string holds a small value without allocating
  std::shared_ptr<BufferState> buffer{};
  std::optional<RawView> view{};  // in place of `buffer`
  bool is_const = false;
  std::uint64_t handle = 0;  // of a buffer or a view, for `Argument::bytes`
};

}  // namespace detail

/// One kernel argument. `launch` makes these itself; name the type to build a list at run time.
class SIMGPU_API Argument {
 public:
  /// Copies a value. It keeps a buffer's memory alive, but not through a reallocation.
  template <class T>
  explicit Argument(const T& value) : Argument(value, true) {}

  /// The bytes of a value or a pointer, or of the local memory in each group.
  [[nodiscard]] std::size_t size() const noexcept;
  /// Those bytes, of which local memory has none. Later launches pass a value's as they then are. A buffer's or a
  /// view's are its handle on the device, and are only for reading.
  [[nodiscard]] std::span<std::byte> bytes() noexcept;
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return const_cast<Argument&>(*this).bytes(); }

 private:
  friend detail::Access;
  friend detail::Borrow;
  friend detail::Inside;
  using Kind = detail::ArgumentData::Kind;

  explicit Argument(detail::ArgumentData data) : data_(std::move(data)) {}

  template <class T>
  Argument(const T& value, bool keeps_alive) {
    take(value, keeps_alive);
  }

  void take_buffer(const detail::RawBuffer& buffer, bool keeps_alive);
  void take_view(const detail::RawView& view, bool keeps_alive);

  template <class T>
  void take_bytes(Kind kind, detail::ElementType type, const T& value) {
    data_.kind = kind;
    data_.type = type;
    data_.bytes.append(reinterpret_cast<const char*>(std::addressof(value)),
                       sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }

  template <class T, std::size_t Rank>
  void take(const Buffer<T, Rank>& buffer, bool keeps_alive) {
    take_buffer(detail::Inside::raw(buffer), keeps_alive);
  }

  template <class T>
  void take(const Var<T>& var, bool keeps_alive) {
    take(var.cell_, keeps_alive);
  }

  template <class T, std::size_t Rank>
  void take(const View<T, Rank>& view, bool keeps_alive) {
    data_ = {.kind = Kind::buffer, .type = detail::stored_type_of<T>(), .is_const = std::is_const_v<T>};
    take_view(detail::Inside::raw(view), keeps_alive);
  }

  template <class T, std::size_t Rank>
  void take(const Viewer<T, Rank>& viewer, bool /*keeps_alive*/) {
    take_bytes(Kind::viewer, detail::stored_type_of<T>(), viewer);
    data_.view = detail::RawView(detail::Inside::raw(viewer), Rank);
    data_.is_const = std::is_const_v<T>;
  }

  template <class T>
  void take(const DevicePointer<T>& pointer, bool /*keeps_alive*/) {
    take_bytes(Kind::pointer, detail::stored_type_of<T>(), pointer);
  }

  template <class T>
  void take(const Local<T>& local, bool /*keeps_alive*/) {
    data_ = detail::ArgumentData{.kind = Kind::local, .type = detail::stored_type_of<T>(), .count = local.size()};
  }

  void take(std::nullptr_t, bool /*keeps_alive*/) {}
  void take(const Argument& other, bool /*keeps_alive*/) { *this = other; }
  void take(const Count& count, bool keeps_alive) { take(std::size_t{count}, keeps_alive); }

  template <class T>
  void take(const T& value, bool /*keeps_alive*/) {
    if constexpr (requires { KernelArg<T>::to_device(value); }) {
      using Form = std::remove_cvref_t<decltype(KernelArg<T>::to_device(value))>;
      if constexpr (std::is_same_v<Form, T>) {
        take_value(KernelArg<T>::to_device(value));
      } else {
        take(KernelArg<T>::to_device(value), true);
      }
    } else if constexpr (detail::HasDeviceForm<T> && !std::is_same_v<T, bool>) {
      take_value(BufferElement<T>::to_device(value));
    } else {
      take_value(value);
    }
  }

  template <class T>
  void take_value(const T& value) {
    static_assert(!std::is_pointer_v<T> && !std::is_array_v<T> && !std::ranges::borrowed_range<T>,
                  "a kernel cannot use a host pointer or array: put the data in a simgpu::Buffer");
    static_assert(detail::Bytewise<T>,
                  "a kernel argument is a simgpu::Buffer, a view, a viewer, a Var, a Local, nullptr or a trivially "
                  "copyable value; for a type of your own, specialise simgpu::KernelArg");
    take_bytes(Kind::value, detail::element_type_of<T>(), value);
  }

  detail::ArgumentData data_;
};

/// Makes the argument for one call, during which the caller keeps a buffer alive.
struct detail::Borrow {
  template <class T>
  static Argument from(const T& value) {
    return {value, false};
  }
};

}  // namespace simgpu
