#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu {

namespace detail {
/// With no `keeps`, it keeps the first of each run.
SIMGPU_API std::uint64_t copy_if(const Operand& in, const Operand& out, const Map* keeps,
                                 const std::optional<Operand>& count, const OptionalQueue& queue);
}  // namespace detail

/// Copies the elements for which the expression is true to the start of `out`, in order, and leaves the rest of it
/// alone. `out` must be at least as long as `in`. It waits, and returns their number.
template <detail::Array In, detail::Array Out>
std::size_t copy_if(const In& in, Out&& out, const Function<bool, In>& keeps, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  return detail::copy_if(detail::input(in), detail::output(out), &keeps, {}, queue);
}

/// The same, leaving the number in `count`.
template <detail::Array In, detail::Array Out>
void copy_if(const In& in, Out&& out, const Function<bool, In>& keeps, Var<std::uint64_t>& count,
             const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::copy_if(detail::input(in), detail::output(out), &keeps, detail::output(count), queue);
}

/// Copies the first of each run of equal elements, as `copy_if` does. The two zeros are equal, and so are NaNs.
template <detail::Array In, detail::Array Out>
std::size_t unique(const In& in, Out&& out, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::require_equality<In>();
  return detail::copy_if(detail::input(in), detail::output(out), nullptr, {}, queue);
}

/// The same, leaving the number in `count`.
template <detail::Array In, detail::Array Out>
void unique(const In& in, Out&& out, Var<std::uint64_t>& count, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::require_equality<In>();
  detail::copy_if(detail::input(in), detail::output(out), nullptr, detail::output(count), queue);
}

}  // namespace simgpu
