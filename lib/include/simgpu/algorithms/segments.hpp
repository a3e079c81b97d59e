/// Reductions of an array's parts. The operator must be associative, and for `segmented_reduce` commutative too.
#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu {
namespace detail {

SIMGPU_API std::uint64_t reduce_by_key(const Operand& keys, const Operand& values, const Operand& distinct,
                                       const Operand& sums, const Operator& combine,
                                       const std::optional<Operand>& count, const OptionalQueue& queue);
SIMGPU_API void segmented_reduce(const Operand& in, const Operand& offsets, const Operand& out, const Operator& combine,
                                 const OptionalQueue& queue);

}  // namespace detail

/// For each run of keys that are equal, as `unique` has it, puts the key in `distinct` and its values' combination in
/// `sums`. Both must be at least as long as `keys`, and their rest is left alone. It waits, and returns the number of
/// runs.
template <detail::Array Keys, detail::Array Values, detail::Array Distinct, detail::Array Sums>
std::size_t reduce_by_key(const Keys& keys, const Values& values, Distinct&& distinct, Sums&& sums,
                          const Operator& combine = {}, const OptionalQueue& queue = {}) {
  detail::require_one_type<Keys, Distinct>();
  detail::require_one_type<Values, Sums>();
  detail::require_equality<Keys>();
  return detail::reduce_by_key(detail::input(keys), detail::input(values), detail::output(distinct),
                               detail::output(sums), combine, {}, queue);
}

/// The same, leaving the number in `count`.
template <detail::Array Keys, detail::Array Values, detail::Array Distinct, detail::Array Sums>
void reduce_by_key(const Keys& keys, const Values& values, Distinct&& distinct, Sums&& sums, Var<std::uint64_t>& count,
                   const Operator& combine = {}, const OptionalQueue& queue = {}) {
  detail::require_one_type<Keys, Distinct>();
  detail::require_one_type<Values, Sums>();
  detail::require_equality<Keys>();
  detail::reduce_by_key(detail::input(keys), detail::input(values), detail::output(distinct), detail::output(sums),
                        combine, detail::output(count), queue);
}

/// Sets `out[s]` to the combination of the elements from `offsets[s]` up to `offsets[s + 1]`, so there is one offset
/// more than results. One that falls or lies outside `in` is a finding, and on hardware `Errc::invalid_argument` at a
/// later wait.
template <detail::Array In, detail::Array Offsets, detail::Array Out>
void segmented_reduce(const In& in, const Offsets& offsets, Out&& out, const Operator& combine = {},
                      const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::require_integers<Offsets>();
  detail::segmented_reduce(detail::input(in), detail::input(offsets), detail::output(out), combine, queue);
}

}  // namespace simgpu
