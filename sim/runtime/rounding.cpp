#include "runtime/rounding.hpp"

#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <optional>

namespace simgpu::sim {
namespace {

template <class Real>
Real compute(std::uint32_t operation, Real a, Real b, Real c) {
  switch (operation) {
    case '+': return a + b;
    case '*': return a * b;
    case '/': return a / b;
    case 's': return std::sqrt(a);
    default: return std::fma(a, b, c);
  }
}

int host_mode(std::uint32_t mode) {
  if (mode == 'z') return FE_TOWARDZERO;
  return mode == 'm' ? FE_DOWNWARD : FE_UPWARD;
}

/// Has the sign of the exact result less the nearest. Nothing where underflow or overflow could spoil that.
template <class Real>
std::optional<Real> error_of(std::uint32_t operation, Real a, Real b, Real nearest) {
  using Limits = std::numeric_limits<Real>;
  const auto is_ordinary = [](Real x) {
    return std::abs(x) >= Limits::min() / (Limits::epsilon() * Limits::epsilon()) && std::abs(x) <= Limits::max() / 4;
  };
  if (!is_ordinary(nearest) || (operation != '+' && !is_ordinary(a))) return std::nullopt;
  switch (operation) {
    case '+': return std::abs(a) >= std::abs(b) ? b - (nearest - a) : a - (nearest - b);
    case '*': return std::fma(a, b, -nearest);
    case '/': return std::fma(-nearest, b, a) * std::copysign(Real{1}, b);
    case 's': return std::fma(-nearest, nearest, a);
    default: return std::nullopt;
  }
}

}  // namespace

template <class Real>
Real compute_rounded(std::uint32_t operation, std::uint32_t mode, Real a, Real b, Real c) {
  // Changing the processor's mode takes far longer than mending the nearest result by one step.
  const Real nearest = compute(operation, a, b, c);
  if (const auto error = error_of(operation, a, b, nearest)) {
    const bool goes_up = mode == 'p' || (mode == 'z' && nearest < 0);
    if (goes_up ? *error <= 0 : *error >= 0) return nearest;
    using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    return std::bit_cast<Real>(std::bit_cast<Bits>(nearest) + (goes_up == (nearest > 0) ? 1 : -1));
  }
  // Passing through a volatile keeps the arithmetic between the two changes of mode.
  volatile Real value = a;
  std::fesetround(host_mode(mode));
  value = compute<Real>(operation, value, b, c);
  std::fesetround(FE_TONEAREST);
  return value;
}

template float compute_rounded(std::uint32_t, std::uint32_t, float, float, float);
template double compute_rounded(std::uint32_t, std::uint32_t, double, double, double);

}  // namespace simgpu::sim
