#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu {

namespace detail {
SIMGPU_API void transform(const std::vector<Operand>& in, const Operand& out, const Map& map,
                          const OptionalQueue& queue);
SIMGPU_API void transform(const std::vector<Operand>& in, const Operand& out, op built_in, const OptionalQueue& queue);
SIMGPU_API void iota(const Operand& out, const Scalar& first, const Scalar& step, const OptionalQueue& queue);
}  // namespace detail

/// Sets each element of `out` to the expression, converted to its type. `out` may be `in` itself.
template <detail::Array In, detail::Array Out>
void transform(const In& in, Out&& out, const Function<detail::ValueOf<Out>, In>& expression,
               const OptionalQueue& queue = {}) {
  detail::transform(std::vector{detail::input(in)}, detail::output(out), expression, queue);
}

/// The same with two inputs, `x` and `y`.
template <detail::Array X, detail::Array Y, detail::Array Out>
void transform(const X& x, const Y& y, Out&& out, const Function<detail::ValueOf<Out>, X, Y>& expression,
               const OptionalQueue& queue = {}) {
  detail::transform({detail::input(x), detail::input(y)}, detail::output(out), expression, queue);
}

/// The same with a built-in operator.
template <detail::Array X, detail::Array Y, detail::Array Out>
void transform(const X& x, const Y& y, Out&& out, op built_in, const OptionalQueue& queue = {}) {
  detail::require_one_type<X, Y, Out>();
  detail::transform({detail::input(x), detail::input(y)}, detail::output(out), built_in, queue);
}

/// Sets element `i` to `first + i * step`.
template <detail::Array Out>
void iota(Out&& out, detail::ValueOf<Out> first = 0, detail::ValueOf<Out> step = 1, const OptionalQueue& queue = {}) {
  detail::iota(detail::output(out), detail::Scalar::of(first), detail::Scalar::of(step), queue);
}

}  // namespace simgpu
