/// What `info`, `info_raw` and `info_raw_sized` answer, on every backend: `device.info(simgpu::info::name)`.
#pragma once

#include <simgpu/error.hpp>
#include <simgpu/memory_flags.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace simgpu {

enum class Backend : std::uint8_t;

namespace detail {

enum Subject : std::uint8_t {
  of_device = 1,
  of_buffer = 2,
  of_program = 4,
  of_kernel = 8,
  of_queue = 16,
  of_event = 32
};

/// A question whose answer is a `T`. Asking an object that is not among the `subjects` does not compile.
template <class T, unsigned subjects>
struct Query {
  std::string_view key;
};

/// Copies the answer to `room` if it fits exactly, and returns its length. `object` is the handle, or a `RawBuffer`.
SIMGPU_API std::size_t answer(Subject subject, const void* object, std::string_view key, std::span<std::byte> room);

template <class Derived, Subject own>
class Queryable {
 public:
  static constexpr Subject subject = own;

  /// The answer to one of the queries in `simgpu::info`.
  template <class T, unsigned subjects>
  [[nodiscard]] T info(Query<T, subjects> query) const {
    T value{};
    if constexpr (std::is_same_v<T, std::string>) {
      value.resize(ask(query, {}));
      ask(query, std::as_writable_bytes(std::span(value)));
    } else {
      ask(query, std::as_writable_bytes(std::span(&value, 1)));
    }
    return value;
  }

  /// The answer's bytes. A text has no zero after it.
  template <class T, unsigned subjects>
  [[nodiscard]] std::vector<std::byte> info_raw(Query<T, subjects> query) const {
    std::vector<std::byte> bytes(ask(query, {}));
    ask(query, bytes);
    return bytes;
  }

  /// The same with no allocation. Another length than `Size` is `Errc::size_mismatch`.
  template <std::size_t Size, class T, unsigned subjects>
  [[nodiscard]] std::array<std::byte, Size> info_raw_sized(Query<T, subjects> query) const {
    std::array<std::byte, Size> bytes{};
    const std::size_t length = ask(query, bytes);
    if (length == Size) return bytes;
    throw Error(Errc::size_mismatch, "info::" + std::string(query.key) + " has " + std::to_string(length) +
                                         " bytes, not " + std::to_string(Size));
  }

 private:
  friend Derived;
  Queryable() = default;

  template <class T, unsigned subjects>
  std::size_t ask(Query<T, subjects> query, std::span<std::byte> room) const {
    static_assert((subjects & own) != 0, "this query is for another kind of object; see <simgpu/info.hpp>");
    const auto& object = static_cast<const Derived&>(*this);
    if constexpr (own == of_buffer) {
      return answer(own, &Inside::raw(object), query.key, room);
    } else {
      return answer(own, &object, query.key, room);
    }
  }
};

using Sizes3 = std::array<std::size_t, 3>;

}  // namespace detail

namespace info {

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define SIMGPU_QUERY(name, T, subjects) \
  inline constexpr detail::Query<T, (subjects)> name { #name }
// NOLINTEND(bugprone-macro-parentheses)

/// A program's is the file name that messages give.
SIMGPU_QUERY(name, std::string, detail::of_device | detail::of_program | detail::of_kernel);
SIMGPU_QUERY(backend, Backend,
             detail::of_device | detail::of_program | detail::of_kernel | detail::of_queue | detail::of_event);
/// A buffer's, or a queue's on its device, where the default queue is 0.
SIMGPU_QUERY(id, std::uint64_t, detail::of_buffer | detail::of_queue);
/// A kernel's is what both it and its device allow.
SIMGPU_QUERY(max_group_size, std::size_t, detail::of_device | detail::of_kernel);
/// A kernel's is what its source declares.
SIMGPU_QUERY(local_memory_bytes, std::size_t, detail::of_device | detail::of_kernel);

// As in `DeviceProperties`.
SIMGPU_QUERY(vendor, std::string, detail::of_device);
SIMGPU_QUERY(architecture, std::string, detail::of_device);
SIMGPU_QUERY(compute_units, std::size_t, detail::of_device);
SIMGPU_QUERY(global_memory_bytes, std::size_t, detail::of_device);
SIMGPU_QUERY(max_allocation_bytes, std::size_t, detail::of_device);
SIMGPU_QUERY(constant_memory_bytes, std::size_t, detail::of_device);
SIMGPU_QUERY(shared_memory_bytes, std::size_t, detail::of_device);
SIMGPU_QUERY(base_alignment, std::size_t, detail::of_device);
SIMGPU_QUERY(max_group_shape, detail::Sizes3, detail::of_device);
SIMGPU_QUERY(has_doubles, bool, detail::of_device);

SIMGPU_QUERY(label, std::string, detail::of_buffer);
SIMGPU_QUERY(flags, MemoryFlags, detail::of_buffer);
SIMGPU_QUERY(size_bytes, std::size_t, detail::of_buffer);
/// With its spare capacity and the padding of its rows.
SIMGPU_QUERY(allocated_bytes, std::size_t, detail::of_buffer);
SIMGPU_QUERY(element_bytes, std::size_t, detail::of_buffer);

SIMGPU_QUERY(source, std::string, detail::of_program);
SIMGPU_QUERY(log, std::string, detail::of_program);
SIMGPU_QUERY(kernel_count, std::size_t, detail::of_program);

/// The number of arguments that a launch takes.
SIMGPU_QUERY(parameter_count, std::size_t, detail::of_kernel);
/// `reqd_work_group_size`, or zeros.
SIMGPU_QUERY(required_group_shape, detail::Sizes3, detail::of_kernel);

/// As `Event::done`.
SIMGPU_QUERY(done, bool, detail::of_event);

#undef SIMGPU_QUERY

}  // namespace info

}  // namespace simgpu
