#include "math/functions.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>

// A reference or a condition, written in the operands' own names.
#define OF(value)                                          \
  [](const Operands& operands) {                           \
    [[maybe_unused]] auto [x, y, z, n, single] = operands; \
    return (value);                                        \
  }
#define IS(value) OF(static_cast<long double>(value))

namespace simgpu::test {
namespace {

using Real = long double;

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr Real not_a_number = NAN;

Real sine_of_turns(Real x) {
  if (!std::isfinite(x)) return not_a_number;
  const Real rest = std::remainder(x, Real{2});
  if (rest == std::trunc(rest)) return std::copysign(Real{0}, x);
  return std::sin(pi * (std::abs(rest) > 0.5L ? std::copysign(Real{1}, rest) - rest : rest));
}

Real cosine_of_turns(Real x) { return sine_of_turns(0.5L - std::abs(std::remainder(x, Real{2}))) + 0; }

Real root(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number;
  const Real magnitude = std::pow(std::abs(x), 1 / static_cast<Real>(n));
  return n % 2 != 0 ? std::copysign(magnitude, x) : magnitude;
}

Real power_of_positive(Real x, Real y) {
  const bool undefined =
      x < 0 || std::isnan(x) || std::isnan(y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return undefined ? not_a_number : std::pow(std::abs(x), y);
}

Real fraction(Real x, bool single) {
  if (std::isinf(x) || x == 0) return std::copysign(Real{0}, x);
  return std::min(x - std::floor(x), 1 - (single ? 0x1p-24L : 0x1p-53L));
}

/// The signed last seven bits of the quotient that goes with `remainder`.
Real quotient_bits(Real x, Real y) {
  const Real part = std::fmod(std::abs(x), 128 * std::abs(y));
  const Real bits = std::fmod(std::rint((part - std::remainder(part, y)) / std::abs(y)), Real{128});
  return (std::signbit(x) != std::signbit(y) ? -bits : bits) + 0;
}

Real mantissa(Real x) {
  int unused = 0;
  return std::frexp(x, &unused);
}

/// The number, with -0 below +0.
Real larger(Real x, Real y) { return x == y && std::signbit(x) ? y : std::isnan(x) || y > x ? y : x; }
Real smaller(Real x, Real y) { return -larger(-x, -y); }

Real next(Real x, Real y, bool single) {
  if (single) return std::nextafter(static_cast<float>(x), static_cast<float>(y));
  return std::nextafter(static_cast<double>(x), static_cast<double>(y));
}

/// The x at which the falling function `f` has `value`, by bisection.
Real inverse(Real (*f)(Real), Real value) {
  Real low = -40;
  Real high = 40;
  for (int step = 0; step < 130; ++step) (f((low + high) / 2) > value ? low : high) = (low + high) / 2;
  return low;
}

Real inverse_erfc(Real x) { return inverse(erfcl, x); }
Real inverse_erf(Real x) {
  if (std::abs(x) < 1e-10L) return x * std::sqrt(pi) / 2;
  if (std::abs(x) > 0.5L) return std::copysign(inverse_erfc(1 - std::abs(x)), x);
  return inverse([](Real at) { return -std::erf(at); }, -x);
}

Real modified_bessel(int order, Real x) {
  Real term = order == 0 ? 1 : x / 2;
  Real sum = term;
  for (int k = 1; k < 700; ++k) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

std::vector<MathFunction> common_functions() {
  return {
      {"x / y", 0.5, IS(x / y)},
      {"acos(x)", 4, IS(acosl(x))},
      {"acosh(x)", 4, IS(acoshl(x))},
      {"asin(x)", 4, IS(asinl(x))},
      {"asinh(x)", 4, IS(asinhl(x))},
      {"atan(x)", 5, IS(atanl(x))},
      {"atan2(x, y)", 6, IS(atan2l(x, y))},
      {"atanh(x)", 5, IS(atanhl(x))},
      {"cbrt(x)", 2, IS(cbrtl(x))},
      {"ceil(x)", 0, IS(ceill(x))},
      {"copysign(x, y)", 0, IS(copysignl(x, y)), OF(!std::isnan(y))},
      {"cos(x)", 4, IS(cosl(x))},
      {"cosh(x)", 4, IS(coshl(x))},
      {"cospi(x)", 4, IS(cosine_of_turns(x))},
      {"erf(x)", 16, IS(erfl(x))},
      {"erfc(x)", 16, IS(erfcl(x))},
      {"exp(x)", 3, IS(expl(x))},
      {"exp10(x)", 3, IS(exp10l(x))},
      {"exp2(x)", 3, IS(exp2l(x))},
      {"expm1(x)", 3, IS(expm1l(x))},
      {"fabs(x)", 0, IS(fabsl(x))},
      {"fdim(x, y)", 0.5, IS(fdiml(x, y))},
      {"floor(x)", 0, IS(floorl(x))},
      {"fma(x, y, z)", 0.5, IS(fmal(x, y, z))},
      {"fmax(x, y)", 0, IS(larger(x, y))},
      {"fmin(x, y)", 0, IS(smaller(x, y))},
      {"fmod(x, y)", 0, IS(fmodl(x, y))},
      {"frexp(x, &count)", 0, IS(mantissa(x))},
      {"(frexp(x, &count), TO_REAL(count))", 0, IS(x == 0 ? 0 : ilogbl(x) + 1), OF(std::isfinite(x))},
      {"hypot(x, y)", 4, IS(hypotl(x, y))},
      {"TO_REAL(ilogb(x))", 0.5, IS(x == 0 ? INT_MIN : ilogbl(x)), OF(!std::isnan(x))},
      {"ldexp(x, n)", 0.5, IS(ldexpl(x, n))},
      // The specification sets no limit for lgamma.
      {"lgamma(x)", 16, IS(lgammal(x)), nullptr, 16},
      {"log(x)", 3, IS(logl(x))},
      {"log10(x)", 3, IS(log10l(x))},
      {"log1p(x)", 2, IS(log1pl(x))},
      {"log2(x)", 3, IS(log2l(x))},
      {"logb(x)", 0, IS(logbl(x))},
      {"modf(x, &whole)", 0, IS(copysignl(std::isinf(x) ? 0 : x - truncl(x), x))},
      {"(modf(x, &whole), whole)", 0, IS(truncl(x))},
      {"nextafter(x, y)", 0, IS(next(x, y, single))},
      {"pow(x, y)", 16, IS(powl(x, y))},
      {"remainder(x, y)", 0, IS(remainderl(x, y))},
      {"remquo(x, y, &count)", 0, IS(remainderl(x, y))},
      {"rint(x)", 0, IS(rintl(x))},
      {"round(x)", 0, IS(roundl(x))},
      {"rsqrt(x)", 2, IS(1 / sqrtl(x))},
      {"sin(x)", 4, IS(sinl(x))},
      {"sinh(x)", 4, IS(sinhl(x))},
      {"sinpi(x)", 4, IS(sine_of_turns(x))},
      {"sqrt(x)", 0.5, IS(sqrtl(x))},
      {"tan(x)", 5, IS(tanl(x))},
      {"tanh(x)", 5, IS(tanhl(x))},
      {"tgamma(x)", 16, IS(tgammal(x))},
      {"trunc(x)", 0, IS(truncl(x))},
  };
}

std::vector<MathFunction> with_common(std::vector<MathFunction> own) {
  std::vector<MathFunction> all = common_functions();
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

}  // namespace

std::vector<MathFunction> opencl_functions() {
  constexpr auto divides = OF(std::isfinite(x) && std::isfinite(y) && y != 0);
  constexpr auto has_gamma = OF(std::isfinite(x) && (x > 0 || x != truncl(x)));
  return with_common({
      {"acospi(x)", 5, IS(acosl(x) / pi)},
      {"asinpi(x)", 5, IS(asinl(x) / pi)},
      {"atanpi(x)", 5, IS(atanl(x) / pi)},
      {"atan2pi(x, y)", 6, IS(atan2l(x, y) / pi)},
      {"degrees(x)", 2, IS(x * 180 / pi)},
      {"fract(x, &whole)", 0.5, IS(fraction(x, single))},
      {"(fract(x, &whole), whole)", 0, IS(floorl(x))},
      {"lgamma_r(x, &count)", 16, IS(lgammal(x)), nullptr, 16},
      {"(lgamma_r(x, &count), TO_REAL(count))", 0, IS(x > 0 ? 1 : copysignl(1, sine_of_turns(x))), has_gamma},
      {"mad(x, y, z)", 0.5, IS(fmal(x, y, z))},
      {"maxmag(x, y)", 0, IS(fabsl(x) > fabsl(y) ? x : (fabsl(y) > fabsl(x) ? y : larger(x, y)))},
      {"minmag(x, y)", 0, IS(fabsl(x) < fabsl(y) ? x : (fabsl(y) < fabsl(x) ? y : smaller(x, y)))},
      {"pown(x, n)", 16, IS(powl(x, n))},
      {"powr(x, y)", 16, IS(power_of_positive(x, y))},
      {"radians(x)", 2, IS(x * pi / 180)},
      {"(remquo(x, y, &count), TO_REAL(count % 128))", 0, IS(quotient_bits(x, y)), divides},
      {"rootn(x, n)", 16, IS(root(x, n))},
      {"sign(x)", 0, IS(std::isnan(x) ? 0 : copysignl(x != 0, x))},
      {"sincos(x, &whole)", 4, IS(sinl(x))},
      {"(sincos(x, &whole), whole)", 4, IS(cosl(x))},
      {"step(x, y)", 0, IS(y < x ? 0 : 1)},
      {"tanpi(x)", 6, IS(sine_of_turns(x) / cosine_of_turns(x))},
  });
}

std::vector<MathFunction> opencl_rough_functions() {
  constexpr auto moderate = OF(x > 0.1 && x < 1.5 && y > 0.1 && y < 8);
  const std::vector<MathFunction> plain{
      {"cos(x)", 0, IS(cosl(x))},        {"divide(x, y)", 0, IS(x / y)}, {"exp(x)", 0, IS(expl(x))},
      {"exp10(x)", 0, IS(exp10l(x))},    {"exp2(x)", 0, IS(exp2l(x))},   {"log(x)", 0, IS(logl(x))},
      {"log10(x)", 0, IS(log10l(x))},    {"log2(x)", 0, IS(log2l(x))},   {"powr(x, y)", 0, IS(power_of_positive(x, y))},
      {"recip(x)", 0, IS(1 / x)},        {"sin(x)", 0, IS(sinl(x))},     {"sqrt(x)", 0, IS(sqrtl(x))},
      {"rsqrt(x)", 0, IS(1 / sqrtl(x))}, {"tan(x)", 0, IS(tanl(x))},
  };
  std::vector<MathFunction> functions;
  for (const MathFunction& function : plain) {
    functions.push_back({"half_" + function.expression, 8192, function.reference});
    // Each device chooses their accuracy, so this shows only that they are the right functions.
    functions.push_back({"native_" + function.expression, 8192, function.reference, moderate, 1});
  }
  return functions;
}

std::vector<MathFunction> cuda_functions() {
  constexpr auto moderate = OF(fabsl(x) < 1e4);
  constexpr auto positive = OF(x > 0 && x < 1e4);
  constexpr auto finite = OF(std::isfinite(x) && std::isfinite(y) && std::isfinite(z));
  return with_common({
      {"cyl_bessel_i0(x)", 16, IS(modified_bessel(0, x)), OF(fabsl(x) < 700)},
      {"cyl_bessel_i1(x)", 16, IS(modified_bessel(1, x)), OF(fabsl(x) < 700)},
      {"erfcinv(x)", 8, IS(x == 1 ? 0 : inverse_erfc(x)), OF(x > 0 && x < 1.9), 0.5},
      {"erfcx(x)", 8, IS(expl(x * x) * erfcl(x)), OF(fabsl(x) < 100)},
      {"erfinv(x)", 8, IS(inverse_erf(x)), OF(fabsl(x) < 1)},
      {"j0(x)", 16, IS(j0l(x)), moderate, 1},
      {"j1(x)", 16, IS(j1l(x)), moderate, 1},
      {"jn(5, x)", 16, IS(jnl(5, x)), OF(fabsl(x) > 1e-9 && fabsl(x) < 1e4), 1},
      {"T(llrint(x))", 0.5, IS(rintl(x) + 0), OF(fabsl(x) < 1e18)},
      {"T(llround(x))", 0.5, IS(roundl(x) + 0), OF(fabsl(x) < 1e18)},
      {"nearbyint(x)", 0, IS(rintl(x))},
      {"SUFFIXED(norm3d)(x, y, z)", 3, IS(sqrtl(x * x + y * y + z * z)), finite},
      {"normcdf(x)", 8, IS(erfcl(-x / sqrtl(2)) / 2)},
      {"normcdfinv(x)", 8, IS(x == 0.5 ? 0 : -sqrtl(2) * inverse_erfc(2 * x)), OF(x > 0 && x < 0.95), 0.5},
      {"rcbrt(x)", 2, IS(1 / cbrtl(x))},
      {"SUFFIXED(rhypot)(x, y)", 3, IS(1 / hypotl(x, y)),
       OF(fabsl(x) < 1e300 && fabsl(y) < 1e300 && fabsl(x) > 1e-300)},
      {"scalbn(x, n)", 0.5, IS(ldexpl(x, n))},
      {"y0(x)", 16, IS(y0l(x)), positive, 1},
      {"y1(x)", 16, IS(y1l(x)), positive, 1},
      {"yn(3, x)", 32, IS(ynl(3, x)), OF(x > 1e-9 && x < 1e4), 1},
  });
}

}  // namespace simgpu::test
