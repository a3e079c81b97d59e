/// How the algorithms' templates hand their arguments to the library.
#pragma once

#include <simgpu/simgpu.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <source_location>
#include <type_traits>

namespace simgpu {

/// The queue that an algorithm runs on. Left out, it is the default queue of its operands' device.
///
/// It also notes the line of the call, which findings give.
class OptionalQueue : public std::optional<Queue> {
 public:
  OptionalQueue(std::source_location call = std::source_location::current()) : call_(call) {}
  OptionalQueue(std::nullopt_t /*none*/, std::source_location call = std::source_location::current()) : call_(call) {}
  OptionalQueue(const Queue& queue, std::source_location call = std::source_location::current())
      : std::optional<Queue>(queue), call_(call) {}
  OptionalQueue(const std::optional<Queue>& queue, std::source_location call = std::source_location::current())
      : std::optional<Queue>(queue), call_(call) {}

  [[nodiscard]] std::source_location call() const noexcept { return call_; }

 private:
  std::source_location call_;
};

namespace detail {

enum class Number : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64, boolean };

/// An element type, as far as kernels are made for it. An opaque one's lanes are words of any meaning.
struct Element {
  Number lane = Number::i32;
  Shape shape = Shape::number;
  std::size_t lanes = 1;
  std::size_t size = 4;  ///< With any padding after the lanes.

  bool operator==(const Element&) const = default;
};

constexpr Number integer_of(std::size_t size, bool is_signed) {
  return static_cast<Number>(2 * std::countr_zero(size) + (is_signed ? 0 : 1));
}

constexpr Element opaque_element(std::size_t size) {
  const std::size_t word = std::size_t{1} << std::countr_zero(size | 8U);
  return {integer_of(word, false), Shape::opaque, size / word, size};
}

template <class T>
constexpr Element element_of() {
  if constexpr (HasDeviceForm<T> && !std::is_same_v<T, bool>) {
    return element_of<typename DeviceForm<T>::type>();
  } else if constexpr (std::is_enum_v<T>) {
    return element_of<std::underlying_type_t<T>>();
  } else if constexpr (Half<T>) {
    return {Number::f16, Shape::number, 1, sizeof(T)};
  } else if constexpr (HasLanes<T>) {
    constexpr Element lane = element_of<typename LanesOf<T>::type>();
    if (lane.shape == Shape::opaque || (lane.shape == Shape::vector && lane.lanes == 3))
      return opaque_element(sizeof(T));
    const Shape shape = lane.shape == Shape::number ? LanesOf<T>::shape : Shape::matrix;
    const std::size_t lanes = lane.lanes * LanesOf<T>::count;
    return {lane.lane, lanes == 1 ? Shape::number : shape, lanes, sizeof(T)};
  } else if constexpr (std::is_same_v<T, bool>) {
    return {Number::boolean, Shape::number, 1, 1};
  } else if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
    const Number real = sizeof(T) == 4 ? Number::f32 : Number::f64;
    return {std::is_integral_v<T> ? integer_of(sizeof(T), std::is_signed_v<T>) : real, Shape::number, 1, sizeof(T)};
  } else {
    return opaque_element(sizeof(T));
  }
}

/// One value of any element type, as a device has it.
struct Scalar {
  Element type{};
  std::string bytes = std::string(type.size, 0);

  template <class T>
  static Scalar of(const T& value) {
    const auto stored = to_stored(value);
    return {element_of<T>(), {reinterpret_cast<const char*>(std::addressof(stored)), sizeof stored}};
  }

  template <class T>
  [[nodiscard]] T as() const {
    Stored<T> stored{};
    std::memcpy(static_cast<void*>(std::addressof(stored)), bytes.data(), sizeof stored);
    if constexpr (Converts<T>) {
      return BufferElement<T>::from_device(stored);
    } else {
      return stored;
    }
  }
};

struct Operand {
  RawView cells;
  Element type;
  std::size_t size;  ///< In elements of that type.
  bool is_const;
};

template <class Cells>
using ValueOf = typename std::remove_cvref_t<Cells>::value_type;

/// A buffer, a view or a `Var`, of any rank.
template <class Cells>
concept Array = requires(const Cells& cells) { decltype(cells.view())::rank; };

template <class Cells, std::size_t Rank>
concept OfRank = Array<Cells> && decltype(std::declval<const Cells&>().view())::rank == Rank;

template <class Cells>
concept Line = OfRank<Cells, 1>;
template <class Cells>
concept Matrix = OfRank<Cells, 2>;

template <class T, std::size_t Rank>
Operand operand_of(const View<T, Rank>& view) {
  return {Inside::raw(view), element_of<std::remove_const_t<T>>(), view.size(), std::is_const_v<T>};
}

template <class Cells>
Operand input(const Cells& cells) {
  return operand_of(cells.view().cview());
}

template <class Cells>
Operand output(Cells& cells) {
  static_assert(!std::is_same_v<decltype(cells.view()), decltype(cells.view().cview())>,
                "an algorithm's output must not be const");
  return operand_of(cells.view());
}

template <class First, class... Others>
constexpr void require_one_type() {
  static_assert((std::is_same_v<ValueOf<First>, ValueOf<Others>> && ...), "these operands must have one element type");
}

template <class Cells>
constexpr void require_integers() {
  static_assert(std::is_integral_v<ValueOf<Cells>> && !std::is_same_v<ValueOf<Cells>, bool>,
                "indices and counts must be integers");
}

template <class Cells>
constexpr void require_order() {
  static_assert(element_of<ValueOf<Cells>>().shape == Shape::number,
                "only integers and real numbers have an order; make keys of them with transform");
}

template <class Cells>
constexpr void require_equality() {
  static_assert(element_of<ValueOf<Cells>>().shape != Shape::opaque ||
                    std::has_unique_object_representations_v<Stored<ValueOf<Cells>>>,
                "a struct serves as a key only if it is of one type of number, or of integers with no padding");
}

}  // namespace detail
}  // namespace simgpu
