/// Each replaces `counts`, which has an element for each bin. One that could overflow is `Errc::invalid_argument`.
#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu {

namespace detail {
SIMGPU_API void histogram(const Operand& in, const Operand& counts, const Map& bin, const OptionalQueue& queue);
SIMGPU_API void histogram(const Operand& in, const Operand& counts, const Scalar& lower, const Scalar& upper,
                          const OptionalQueue& queue);
}  // namespace detail

/// Counts in bins of one width, from `lower` up to and without `upper`. Other values, and NaNs, are left out. An
/// integer's bin is exact. A real's is `(x - lower) * (bins / (upper - lower))` in its own type, rounded down.
template <detail::Array In, detail::Array Counts>
void histogram(const In& in, Counts&& counts, detail::ValueOf<In> lower, detail::ValueOf<In> upper,
               const OptionalQueue& queue = {}) {
  detail::require_order<In>();
  detail::require_integers<Counts>();
  detail::histogram(detail::input(in), detail::output(counts), detail::Scalar::of(lower), detail::Scalar::of(upper),
                    queue);
}

/// Counts each element in the bin that the expression gives, if there is such a bin. The default is the element itself.
template <detail::Array In, detail::Array Counts>
void histogram(const In& in, Counts&& counts, const Function<std::int64_t, In>& bin = "x",
               const OptionalQueue& queue = {}) {
  detail::require_integers<Counts>();
  detail::histogram(detail::input(in), detail::output(counts), bin, queue);
}

}  // namespace simgpu
