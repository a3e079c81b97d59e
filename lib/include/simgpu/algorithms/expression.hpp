#pragma once

#include <simgpu/algorithms/operand.hpp>

#include <concepts>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace simgpu {

/// A name in an expression, and what it stands for. Only its type is compiled in, so another value costs no build.
class Binding {
 public:
  /// A number, which keeps its C++ type, or becomes an `int` if that is narrower.
  template <class T>
    requires std::is_arithmetic_v<T>
  Binding(std::string name, T value) : raw_{std::move(name), detail::Scalar::of(value)} {}

  /// What the `Var` holds when the algorithm runs. The host does not wait for it.
  template <class T>
  Binding(std::string name, const Var<T>& value) : raw_{std::move(name), detail::input(value)} {}

 private:
  friend detail::Inside;
  struct {
    std::string name;
    std::variant<detail::Scalar, detail::Operand> value;
  } raw_;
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

/// The built-in operators. A NaN makes `min` and `max` a NaN, and those on bits are for integers.
enum class op : std::uint8_t { plus, multiplies, min, max, bit_and, bit_or, bit_xor };

/// How a reduction or a scan combines two values.
class Operator {
 public:
  /// A built-in one.
  Operator(op built_in = op::plus) : raw_{built_in, {}} {}

  /// An associative expression of `x` and `y`, and the value that changes nothing under it. For a reduction it must
  /// also be commutative.
  template <class T>
    requires std::is_arithmetic_v<T>
  Operator(Expression expression, T identity) : raw_{std::move(expression), detail::Scalar::of(identity)} {}

 private:
  friend detail::Inside;
  struct {
    std::variant<op, Expression> form;
    detail::Scalar identity;
  } raw_;
};

}  // namespace simgpu
