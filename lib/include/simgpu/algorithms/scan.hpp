#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu {

namespace detail {
SIMGPU_API void scan(const Operand& in, const Operand& out, const Operator& combine, bool is_inclusive,
                     const std::optional<Scalar>& initial, const OptionalQueue& queue);
}  // namespace detail

/// Sets each element of `out` to the combination of the input's up to and with its own. `out` may be `in` itself.
template <detail::Array In, detail::Array Out>
void inclusive_scan(const In& in, Out&& out, const Operator& combine = {}, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::scan(detail::input(in), detail::output(out), combine, true, {}, queue);
}

/// The same without its own, so that the first is the operator's identity.
template <detail::Array In, detail::Array Out>
void exclusive_scan(const In& in, Out&& out, const Operator& combine = {}, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::scan(detail::input(in), detail::output(out), combine, false, {}, queue);
}

/// The same, beginning with `initial`.
template <detail::Array In, detail::Array Out, class T>
  requires std::is_arithmetic_v<T> || std::same_as<T, detail::ValueOf<In>>
void exclusive_scan(const In& in, Out&& out, const T& initial, const Operator& combine = {},
                    const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::scan(detail::input(in), detail::output(out), combine, false, detail::Scalar::of(initial), queue);
}

}  // namespace simgpu
