#include <simgpu/half.hpp>

#include <algorithm>
#include <cmath>

namespace simgpu {
namespace {

constexpr int half_fraction_bits = 10, least_half_exponent = -14;
constexpr std::uint16_t half_sign = 0x8000, half_infinity = 0x7c00, half_nan = 0x7e00;

}  // namespace

// A fraction that rounds up to 2 carries into the exponent, and from the greatest exponent into an infinity.
half::half(double value) : bits_(std::signbit(value) ? half_sign : 0) {
  const double size = std::min(std::abs(value), 65536.);
  if (std::isnan(value)) {
    bits_ |= half_nan;
    return;
  }
  const int exponent = std::max(std::ilogb(size), least_half_exponent);
  bits_ |= ((exponent - least_half_exponent) << half_fraction_bits) +
           std::lrint(std::scalbn(size, half_fraction_bits - exponent));
}

half::operator float() const noexcept {
  const int size = bits_ & ~half_sign;
  const int steps = std::max((size >> half_fraction_bits) - 1, 0);
  float value = std::scalbn(static_cast<float>(size - (steps << half_fraction_bits)),
                            steps + least_half_exponent - half_fraction_bits);
  if (size >= half_infinity) value = size == half_infinity ? INFINITY : NAN;
  return (bits_ & half_sign) != 0 ? -value : value;
}

}  // namespace simgpu
