#pragma once

#include <simgpu/algorithms/operand.hpp>
#include <simgpu/lambda.hpp>

#include <concepts>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace simgpu {
namespace detail {

struct RawBinding {
  std::string name;
  std::variant<Scalar, Operand> value;
  bool is_array = false;  ///< Any other operand is a `Var`.
};

}  // namespace detail

/// A name in an expression, and what it stands for. Only its type is compiled in, so another value costs no build.
class Binding {
 public:
  /// A value of any element type. An integer that is narrower than an `int` becomes one.
  template <class T>
    requires(!detail::Array<T>)
  Binding(std::string name, const T& value) : raw_{std::move(name), scalar_of(value)} {}

  /// What the `Var` holds when the algorithm runs. The host does not wait for it.
  template <class T>
  Binding(std::string name, const Var<T>& value) : raw_{std::move(name), detail::input(value)} {}

  /// A buffer or a view, as a viewer of <simgpu/kernel.h>. Only `for_each` may write it, and only if it is not const.
  template <detail::Array Cells>
    requires requires(const Cells& cells) { cells.extent(); }
  Binding(std::string name, Cells&& cells) : raw_{std::move(name), detail::operand_of(cells.view()), true} {}

 private:
  friend detail::Inside;
  explicit Binding(detail::RawBinding raw) : raw_(std::move(raw)) {}

  template <class T>
  static detail::Scalar scalar_of(const T& value) {
    static_assert(
        !std::is_pointer_v<T> && !std::is_array_v<T> && !std::ranges::borrowed_range<T> && detail::Bytewise<Stored<T>>,
        "a name stands for a value, a Var, a buffer or a view, and not for the host's memory");
    if constexpr (std::is_integral_v<T>) {
      return detail::Scalar::of(+value);
    } else {
      return detail::Scalar::of(value);
    }
  }

  detail::RawBinding raw_;
};

/// OpenCL C for one value: `"2 * x + 1"`, or `{"a * x + y", {{"a", 2.F}}}`.
///
/// `x` is an element, `y` that of a second input, and `i` their index. An error in it is `Errc::compile_failed`.
struct Expression {
  template <std::convertible_to<std::string_view> Text>
  Expression(const Text& source, std::vector<Binding> names = {})
      : text(std::string_view(source)), bindings(std::move(names)) {}

  std::string text;
  std::vector<Binding> bindings;
};

namespace detail {

template <class T>
concept Lambda = std::is_class_v<T> && !std::convertible_to<T, Expression> && !Array<T>;

/// An expression, or a lambda in its place.
struct Map : Expression {
  using Expression::Expression;
  Map(Expression expression) : Expression(std::move(expression)) {}

  std::optional<Closure> lambda{};
};

template <class Result, class X, class Y>
struct TypedMap : Map {
  using Map::Map;

  template <Lambda Body>
  TypedMap(const Body& body) : Map("") {
    lambda = map_closure<Result, X, Y>(body);
  }
};

template <class Cells>
struct StoredIn : std::type_identity<Stored<ValueOf<Cells>>> {};
template <>
struct StoredIn<void> : std::type_identity<void> {};

}  // namespace detail

/// An `Expression`, or in a `.cu` file a `__device__` lambda, that gives a `Result` for each element of one or two
/// inputs. The lambda takes those elements, and after them may take their index.
template <class Result, class X, class Y = void>
using Function = std::type_identity_t<
    detail::TypedMap<Stored<Result>, typename detail::StoredIn<X>::type, typename detail::StoredIn<Y>::type>>;

/// The built-in operators, which work on vectors, matrices and structs of one type of number entry by entry.
///
/// A NaN makes `min` and `max` a NaN, and those on bits are for integers. Complex numbers have their own `multiplies`,
/// and matrices have none.
enum class op : std::uint8_t { plus, multiplies, min, max, bit_and, bit_or, bit_xor };

/// How a reduction or a scan combines two values.
class Operator {
 public:
  /// A built-in one.
  Operator(op built_in = op::plus) : raw_{built_in, {}} {}

  /// An associative expression of `x` and `y`, and the value that changes nothing under it. For a reduction it must
  /// also be commutative.
  template <class T>
  Operator(Expression expression, const T& identity) : raw_{std::move(expression), detail::Scalar::of(identity)} {}

  /// The same with a `__device__` lambda. The identity must have the elements' own type.
  template <detail::Lambda Body, class T>
  Operator(const Body& body, const T& identity)
      : raw_{detail::fold_closure<Stored<T>>(body), detail::Scalar::of(identity)} {}

 private:
  friend detail::Inside;
  struct {
    std::variant<op, Expression, detail::Closure> form;
    detail::Scalar identity;
  } raw_;
};

}  // namespace simgpu
