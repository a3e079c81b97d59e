#pragma once

#include <cstdint>

namespace simgpu::sim {

/// One operation on a, b and c under a rounding mode other than the default.
///
/// `operation` is '+', '*', '/', 's' for the square root or 'f' for a fused multiply-add. `mode` is PTX's letter: 'z'
/// for zero, 'm' for minus infinity or 'p' for plus infinity.
template <class Real>
Real compute_rounded(std::uint32_t operation, std::uint32_t mode, Real a, Real b, Real c);

}  // namespace simgpu::sim
