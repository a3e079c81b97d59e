#include "algorithms/numbers.hpp"

#include <limits>

#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

template <class T>
T identity_of(op built_in) {
  using Limits = std::numeric_limits<T>;
  if (built_in == op::multiplies) return 1;
  if (built_in == op::min) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if (built_in == op::max) return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  return built_in == op::bit_and ? static_cast<T>(-1) : -T{};
}

Scalar converted(std::string_view algorithm, Scalar value, Number type) {
  return with_type(type, [&]<class To>(To) {
    return with_type(value.type, [&]<class From>(From) {
      const auto given = value.as<From>();
      if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        const auto exact = static_cast<long double>(given);
        const bool fits = exact >= std::numeric_limits<To>::min() && exact <= std::numeric_limits<To>::max();
        if (!fits) fail(Errc::invalid_argument, "{}: the identity {} is no {}", algorithm, given, name_of(type));
      }
      return Scalar::of(static_cast<To>(given));
    });
  });
}

}  // namespace

const char* name_of(Number type) {
  return std::array{"int", "uint", "long", "ulong", "float", "double"}.at(static_cast<std::size_t>(type));
}

std::size_t size_of(Number type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

std::uint64_t greatest_of(Number type) {
  return UINT64_MAX >> (64 - 8 * size_of(type) + (is_signed_integer(type) ? 1 : 0));
}

Argument argument_of(Number type, Scalar value) {
  return with_type(type, [&]<class T>(T) { return Argument(value.as<T>()); });
}

Combiner::Combiner(std::string_view algorithm, const Operator& given, Number element) : type(element) {
  const auto& [form, own_identity] = detail::Inside::raw(given);
  if (const auto* own = std::get_if<Expression>(&form)) {
    expression = *own;
    empty = identity = converted(algorithm, own_identity, element);
    return;
  }
  const op built_in = std::get<op>(form);
  if (built_in >= op::bit_and && is_real(element))
    fail(Errc::invalid_argument, "{}: an operator on bits needs integers, not {}", algorithm, name_of(element));
  if (built_in != op::min && built_in != op::max) type = wrapping(element);
  const bool real = is_real(element);
  expression = std::array{"x + y",
                          "x * y",
                          real ? "x <= y || x != x ? x : y" : "min(x, y)",
                          real ? "x >= y || x != x ? x : y" : "max(x, y)",
                          "x & y",
                          "x | y",
                          "x ^ y"}
                   .at(static_cast<std::size_t>(built_in));
  identity = with_type(type, [&]<class T>(T) { return Scalar::of(identity_of<T>(built_in)); });
  empty = built_in == op::plus ? Scalar{type, 0} : identity;
}

}  // namespace simgpu::algorithms
