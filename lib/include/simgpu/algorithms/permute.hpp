/// An index outside its array moves nothing. It is a finding on the simulator, and on hardware `Errc::invalid_argument`
/// at a later wait.
#pragma once

#include <simgpu/algorithms/operand.hpp>

namespace simgpu {

namespace detail {
SIMGPU_API void permute(bool gathers, const Operand& in, const Operand& indices, const Operand& out,
                        const OptionalQueue& queue);
}  // namespace detail

/// `out[i] = in[indices[i]]`.
template <detail::Array In, detail::Array Indices, detail::Array Out>
void gather(const In& in, const Indices& indices, Out&& out, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::require_integers<Indices>();
  detail::permute(true, detail::input(in), detail::input(indices), detail::output(out), queue);
}

/// `out[indices[i]] = in[i]`. Two values for one index are a data race.
template <detail::Array In, detail::Array Indices, detail::Array Out>
void scatter(const In& in, const Indices& indices, Out&& out, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::require_integers<Indices>();
  detail::permute(false, detail::input(in), detail::input(indices), detail::output(out), queue);
}

}  // namespace simgpu
