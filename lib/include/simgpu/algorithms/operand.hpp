/// How the algorithms' templates hand their arguments to the library.
#pragma once

#include <simgpu/simgpu.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace simgpu {

/// The queue that an algorithm runs on. Left out, it is the default queue of its operands' device.
using OptionalQueue = std::optional<Queue>;

namespace detail {

enum class Number : std::uint8_t { i32, u32, i64, u64, f32, f64 };

template <class T>
constexpr Number number_of() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "the algorithms take 32- and 64-bit integers, float and double");
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Number::f32 : Number::f64;
  if constexpr (std::is_signed_v<T>) return sizeof(T) == 4 ? Number::i32 : Number::i64;
  return sizeof(T) == 4 ? Number::u32 : Number::u64;
}

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

struct Scalar {
  Number type = Number::i32;
  std::uint64_t bits = 0;

  template <class T>
  static Scalar of(T value) {
    return {number_of<decltype(+value)>(), std::bit_cast<BitsOf<decltype(+value)>>(+value)};
  }
  template <class T>
  [[nodiscard]] T as() const {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
  }
};

struct Operand {
  Argument argument;
  Number type;
  Location location;
  std::uint64_t id;
  std::uintptr_t address;
  std::size_t size;
  std::size_t height = 1, width = size, pitch = size;  // in cells
};

template <class Cells>
using ValueOf = typename std::remove_cvref_t<Cells>::value_type;

template <class Cells, std::size_t Rank>
concept OfRank = requires(const Cells& cells) { requires decltype(cells.view())::rank == Rank; };
template <class Cells>
concept Array = OfRank<Cells, 1>;
template <class Cells>
concept Matrix = OfRank<Cells, 2>;

template <class Cells>
Operand input(const Cells& cells) {
  const auto view = cells.view();
  Operand operand{Argument(view),
                  number_of<ValueOf<Cells>>(),
                  view.location(),
                  view.buffer_id(),
                  std::bit_cast<std::uintptr_t>(view.data()),
                  view.size()};
  if constexpr (Matrix<Cells>) {
    operand.height = view.extent().height;
    operand.width = view.extent().width;
    operand.pitch = view.pitch_bytes() / sizeof(ValueOf<Cells>);
  }
  return operand;
}

template <class Cells>
Operand output(Cells& cells) {
  static_assert(!std::is_const_v<std::remove_pointer_t<decltype(cells.view().data().get())>>,
                "an algorithm's output must not be const");
  return input(cells);
}

template <class First, class... Others>
constexpr void require_one_type() {
  static_assert((std::is_same_v<ValueOf<First>, ValueOf<Others>> && ...), "these operands must have one element type");
}

template <class Cells>
constexpr void require_integers() {
  static_assert(std::is_integral_v<ValueOf<Cells>>, "indices and counts must be integers");
}

}  // namespace detail

}  // namespace simgpu
