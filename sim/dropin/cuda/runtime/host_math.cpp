// The functions that CUDA has on the host, where the C library does not.
#include <sys/types.h>
#include <simgpu/export.hpp>

#include <cmath>
#include <numbers>

#pragma GCC visibility push(default)
extern "C" {
#include "compiler/library/narrowing.h"
}
#pragma GCC visibility pop

namespace simgpu::cudart {
namespace {

using Real = long double;
constexpr Real pi = std::numbers::pi_v<Real>, root_two = std::numbers::sqrt2_v<Real>;

Real sine_of_half_turns(Real x) {
  const Real rest = std::remainder(x, Real{2});
  if (rest == std::trunc(rest)) return std::copysign(Real{0}, x);
  return std::sin(pi * (std::fabs(rest) > 0.5L ? std::copysign(Real{1}, rest) - rest : rest));
}

Real cosine_of_half_turns(Real x) { return sine_of_half_turns(0.5L - std::fabs(std::remainder(x, Real{2}))); }

Real scaled_erfc(Real x) {
  constexpr Real far = 100;  // beyond it, erfc is too small for a long double
  if (!(x > far)) return std::exp(x * x) * std::erfc(x);
  const Real step = 1 / (2 * x * x);
  return (1 - step * (1 - 3 * step * (1 - 5 * step * (1 - 7 * step)))) / (x * std::sqrt(pi));
}

/// The root of erf(x) = `value`, given also its complement for where that is the more exact. Newton's method on the
/// logarithm converges from above, since that is concave.
Real inverse_erf(Real value, Real complement) {
  if (!(complement > 0)) return complement == 0 ? HUGE_VALL : NAN;
  const bool is_small = value < 0.5L;
  Real x = is_small ? value : std::sqrt(-std::log(complement));
  for (int step = 0; step < 12; ++step) {
    x += std::sqrt(pi) / 2 *
         (is_small ? (value - std::erf(x)) * std::exp(x * x) : std::log(std::erfc(x) / complement) * scaled_erfc(x));
  }
  return x;
}

Real inverse_erfc(Real y) { return y > 1 ? -inverse_erf(y - 1, 2 - y) : inverse_erf(1 - y, y); }

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

#define SIMGPU_HOST_FUNCTION(name, value)                                        \
  SIMGPU_API double name(double given) {                                         \
    const Real x = given;                                                        \
    return static_cast<double>(value);                                           \
  }                                                                              \
  SIMGPU_API float name(float x) { return static_cast<float>(name(double{x})); } \
  SIMGPU_API float name##f(float x) { return name(x); }

SIMGPU_HOST_FUNCTION(rsqrt, 1 / std::sqrt(x))
SIMGPU_HOST_FUNCTION(rcbrt, 1 / std::cbrt(x))
SIMGPU_HOST_FUNCTION(sinpi, sine_of_half_turns(x))
SIMGPU_HOST_FUNCTION(cospi, cosine_of_half_turns(x))
SIMGPU_HOST_FUNCTION(erfinv, std::copysign(inverse_erf(std::fabs(x), 1 - std::fabs(x)), x))
SIMGPU_HOST_FUNCTION(erfcinv, inverse_erfc(x))
SIMGPU_HOST_FUNCTION(erfcx, scaled_erfc(x))
SIMGPU_HOST_FUNCTION(normcdf, std::erfc(-x / root_two) / 2)
SIMGPU_HOST_FUNCTION(normcdfinv, -root_two* inverse_erfc(2 * x))
