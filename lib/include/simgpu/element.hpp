#pragma once

#include <simgpu/element_type.hpp>
#include <simgpu/vectors.hpp>

#include <cstdint>
#include <type_traits>

namespace simgpu {

/// Specialise this for an element type `T` whose form on a device is another, trivially copyable type `D`:
///
///     static D to_device(const T&);
///     static T from_device(const D&);
///     static constexpr bool same_bytes = true;  // optional: both have the same bytes, so no transfer converts
///
/// `T` is then a kernel argument too.
template <class T>
struct BufferElement {};

/// A byte, of which any value but 0 is true.
template <>
struct BufferElement<bool> {
  static std::uint8_t to_device(bool value) { return value ? 1 : 0; }
  static bool from_device(std::uint8_t byte) { return byte != 0; }
};

namespace detail {

template <class T>
concept HasDeviceForm = requires(const T& value) { BufferElement<T>::to_device(value); };

template <class T>
concept Converts = HasDeviceForm<T> && !requires { requires BufferElement<T>::same_bytes; };

template <class T>
struct DeviceForm : std::type_identity<T> {};
template <HasDeviceForm T>
struct DeviceForm<T> : std::decay<decltype(BufferElement<T>::to_device(std::declval<const T&>()))> {};

template <class T, class Plain = std::remove_const_t<T>>
using StoredPlain = std::conditional_t<Converts<Plain>, typename DeviceForm<Plain>::type, Plain>;

template <class T>
constexpr ElementType stored_type_of() {
  using Form = typename DeviceForm<std::remove_const_t<T>>::type;
  static_assert(Bytewise<Form>,
                "a buffer's elements must be trivially copyable, be made of Eigen's fixed-size types, or have a "
                "specialisation of simgpu::BufferElement");
  static_assert(sizeof(Form) == sizeof(StoredPlain<T>), "same_bytes needs both forms to have one size");
  return element_type_of<std::conditional_t<std::is_same_v<const T, const bool>, bool, Form>>();
}

template <class T>
StoredPlain<T> to_stored(const T& value) {
  if constexpr (Converts<T>) {
    return BufferElement<T>::to_device(value);
  } else {
    return value;
  }
}

}  // namespace detail

/// What a buffer of `T` has in memory: `T` itself, unless `BufferElement` converts it. It is const if `T` is.
template <class T>
using Stored = std::conditional_t<std::is_const_v<T>, const detail::StoredPlain<T>, detail::StoredPlain<T>>;

}  // namespace simgpu
