#include "core/type_matching.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace simgpu {
namespace {

using ScalarKind = ElementType::Kind;

bool is_byte(ElementType type) { return is_integer(type) && type.kind != ScalarKind::boolean && type.size == 1; }

bool is_half(ElementType type) { return type.kind == ScalarKind::floating && type.size == 2; }

/// A half may come as the 16 bits of an integer, and CUDA's is a struct of one.
bool same_representation(ElementType host, ElementType device) {
  if (host.size != device.size) return false;
  return is_half(device) || host.kind == device.kind || (is_integer(host) && is_integer(device));
}

bool is_number(const DataType& type) { return type.scalar.kind != ScalarKind::opaque && type.scalar.size == type.size; }

/// Whether the kernel's type has the host's numbers. One member of a struct suffices, since a `float4` often carries an
/// index in its last lane. So does an integer in which narrower ones are packed.
bool numbers_agree(ElementType host, const DataType& device) {
  const ElementType number{host.kind, host.lane_size != 0 ? host.lane_size : host.size};
  const auto agrees = [&](ElementType member) {
    const bool packs = is_integer(number) && number.size == device.size && (is_integer(member) || is_half(member));
    return same_representation(number, member) || packs || (is_half(number) && member.size == number.size);
  };
  if (device.scalar.kind != ScalarKind::opaque) return same_representation(number, device.scalar);
  return device.members.empty() || std::ranges::any_of(device.members, agrees);
}

}  // namespace

bool is_integer(ElementType type) { return type.kind != ScalarKind::opaque && type.kind != ScalarKind::floating; }

bool values_agree(ElementType host, const DataType& device) {
  if (host.size != device.size) return false;
  if (host.kind == ScalarKind::opaque) return !is_number(device) || is_half(device.scalar);
  const bool packs = host.lane_size == 0 && is_integer(host) && is_integer(device.scalar);
  return packs || numbers_agree(host, device);
}

bool elements_agree(ElementType host, const DataType& device) {
  if (device.size == 0 || is_byte(host) || (device.size == 1 && is_byte(device.scalar))) return true;
  // A struct of several numbers may be read number by number. Against a struct or a vector the strides must agree.
  if (host.kind == ScalarKind::opaque)
    return is_number(device) ? host.size % device.size == 0 : host.size == device.size;
  if (host.lane_size != 0 && !is_number(device) && host.size != device.size) return false;
  return (is_number(device) || device.size % host.size == 0) && numbers_agree(host, device);
}

std::string host_type_name(ElementType type) {
  if (type.lane_size != 0)
    return fmt::format("{}-byte vector or struct of {}", type.size, host_type_name({type.kind, type.lane_size}));
  switch (type.kind) {
    case ScalarKind::boolean: return "bool";
    case ScalarKind::signed_integer: return fmt::format("int{}_t", type.size * 8);
    case ScalarKind::unsigned_integer: return fmt::format("uint{}_t", type.size * 8);
    case ScalarKind::floating:
      if (is_half(type)) return "half";
      if (type.size == sizeof(float)) return "float";
      return type.size == sizeof(double) ? "double" : "long double";
    case ScalarKind::opaque: break;
  }
  return fmt::format("{}-byte struct", type.size);
}

}  // namespace simgpu
