#include "compare.hpp"

#include <fmt/format.h>
#include <simgpu/compare.hpp>

#include <bit>
#include <cmath>
#include <cstring>

namespace simgpu::command {
namespace {

struct Element {
  Element(const Array& array, NumberType its_type, std::size_t index) : type(its_type) {
    std::memcpy(&bits, &array.bytes[index * type.size], type.size);
  }

  [[nodiscard]] std::uint64_t sign_bit() const { return std::uint64_t{1} << (8 * type.size - 1); }

  [[nodiscard]] double real() const {
    if (type.size == 2) return static_cast<double>(std::bit_cast<half>(static_cast<std::uint16_t>(bits)));
    return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

  [[nodiscard]] bool is_nan() const { return type.kind == 'f' && std::isnan(real()); }

  /// An integer's place among its type's values, in ascending order.
  [[nodiscard]] std::uint64_t rank() const { return type.kind == 'i' ? bits ^ sign_bit() : bits; }

  [[nodiscard]] std::string text() const {
    if (type.kind == 'f') return type.size == 8 ? fmt::to_string(real()) : fmt::to_string(static_cast<float>(real()));
    return type.kind == 'i' ? fmt::to_string(static_cast<std::int64_t>(rank() - sign_bit())) : fmt::to_string(bits);
  }

  NumberType type;
  std::uint64_t bits = 0;
};

std::uint64_t distance(const Element& a, const Element& b) {
  if (a.is_nan() || b.is_nan()) return a.is_nan() == b.is_nan() ? 0 : UINT64_MAX;
  if (a.type.kind != 'f') return detail::steps_between(a.rank(), b.rank());
  // The two zeros are no step apart, but a device that gives the other one does differ.
  return std::max<std::uint64_t>(detail::ulp_distance(a.bits, b.bits, a.type.size), a.bits != b.bits ? 1 : 0);
}

}  // namespace

Difference compare(std::size_t argument, const Array& simulated, const Array& other) {
  const NumberType type = simulated.type.kind == 'c' ? NumberType{'f', simulated.type.size / 2} : simulated.type;
  Difference difference{
      .argument = argument, .elements = simulated.bytes.size() / type.size, .is_real = type.kind == 'f'};
  for (std::size_t index = 0; index < difference.elements; ++index) {
    const Element ours(simulated, type, index);
    const Element theirs(other, type, index);
    const std::uint64_t apart = distance(ours, theirs);
    if (apart == 0) continue;
    if (difference.count++ == 0) difference.first = index;
    if (apart <= difference.ulp) continue;
    difference.ulp = apart;
    difference.worst = index;
    difference.simulated = ours.text();
    difference.other = theirs.text();
  }
  return difference;
}

}  // namespace simgpu::command
