#include "algorithms/combiner.hpp"

#include <cmath>

#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

Scalar identity_of(op built_in, Number lane) {
  const std::uint64_t greatest = greatest_of(number(lane));
  if (built_in == op::multiplies) return Scalar::of(1);
  if (built_in == op::min) return is_real(lane) ? Scalar::of(INFINITY) : Scalar::of(greatest);
  if (built_in == op::max)
    return is_real(lane) ? Scalar::of(-INFINITY) : Scalar::of(is_signed_integer(lane) ? ~greatest : 0);
  return built_in == op::bit_and ? Scalar::of(-1) : Scalar::of(-0.);
}

void check_operator(std::string_view algorithm, op built_in, const Element& element) {
  const auto refuse = [&](std::string_view cause) { fail(Errc::invalid_argument, "{}: {}", algorithm, cause); };
  if (element.shape == Shape::opaque)
    refuse("a struct of several types has no built-in operators; map it to numbers, or give a lambda");
  if (built_in >= op::bit_and && is_real(element.lane))
    refuse(fmt::format("an operator on bits needs integers, not {}", value_name_of(number(element.lane))));
  if (element.shape == Shape::complex && built_in > op::multiplies) refuse("complex numbers have no order");
  if (element.shape == Shape::matrix && built_in == op::multiplies)
    refuse("op::multiplies would not be the matrices' product; give a lambda");
}

std::string text_of(op built_in, const Element& type) {
  const bool real = is_real(type.lane);
  if (type == boolean && built_in == op::min) return "x && y";
  if (type == boolean && built_in == op::max) return "x || y";
  return std::array<std::string, 7>{"x + y",
                                    product_of(type, "x", "y"),
                                    real ? "x <= y || x != x ? x : y" : "min(x, y)",
                                    real ? "x >= y || x != x ? x : y" : "max(x, y)",
                                    "x & y",
                                    "x | y",
                                    "x ^ y"}
      .at(static_cast<std::size_t>(built_in));
}

}  // namespace

std::string product_of(const Element& type, std::string_view a, std::string_view b) {
  if (type.shape == Shape::complex) return fmt::format("cmul({}, {})", a, b);
  const bool is_promoted = type.lanes == 1 && type.size < sizeof(int) && !is_real(type.lane);
  return fmt::format("{}{} * {}", is_promoted ? "1u * " : "", a, b);
}

Combiner::Combiner(std::string_view algorithm, const Operator& given, const Element& element) : type(element) {
  const auto& [form, own_identity] = detail::Inside::raw(given);
  const std::string what = fmt::format("{}: the identity", algorithm);
  if (const auto* closure = std::get_if<detail::Closure>(&form)) {
    if (own_identity.type != element)
      fail(Errc::invalid_argument, "{} beside a lambda must have the elements' type", what);
    lambda = *closure;
    empty = identity = own_identity;
    return;
  }
  constexpr std::size_t widest_whole = 32;
  const auto* own = std::get_if<Expression>(&form);
  if (own != nullptr && !has_arithmetic(element))
    fail(Errc::invalid_argument, "{}: an operator's expression needs numbers or vectors; give a lambda", algorithm);
  is_by_lanes =
      element.lane == Number::f16 || (own == nullptr && (!has_arithmetic(element) || element.size > widest_whole));
  if (is_by_lanes) type = widened(number(element.lane));
  if (own != nullptr) {
    expression = *own;
    empty = identity = converted(own_identity, type, what);
    return;
  }
  const op built_in = std::get<op>(form);
  check_operator(algorithm, built_in, element);
  if (built_in != op::min && built_in != op::max) type = wrapping(type);
  expression = text_of(built_in, type);
  identity = converted(identity_of(built_in, type.lane), type, what);
  if (built_in == op::plus && type.shape == Shape::complex)
    identity = converted(Scalar::of(double2{-0., -0.}), type, what);
  empty = built_in == op::plus ? Scalar{type} : identity;
}

}  // namespace simgpu::algorithms
