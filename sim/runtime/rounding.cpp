#include "runtime/rounding.hpp"

#include <cfenv>
#include <cmath>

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

}  // namespace

template <class Real>
Real compute_rounded(std::uint32_t operation, std::uint32_t mode, Real a, Real b, Real c) {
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
