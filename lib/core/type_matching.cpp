#include "core/type_matching.hpp"

#include <fmt/format.h>

namespace simgpu {
namespace {

using Scalar = ElementType::Kind;

bool is_byte(ElementType type) { return is_integer(type) && type.size == 1; }
/// The host has no half type, so one comes as 16 bits of any other.
bool is_half(ElementType type) { return type.kind == Scalar::floating && type.size == 2; }

bool same_representation(ElementType host, ElementType device) {
  if (host.size != device.size) return false;
  return is_half(device) || host.kind == device.kind || (is_integer(host) && is_integer(device));
}

bool is_number(const DataType& type) { return type.scalar.kind != Scalar::opaque && type.scalar.size == type.size; }

/// CUDA's vectors are structs, which only their names tell from others.
bool lanes_agree(ElementType host, const DataType& device) {
  const ElementType lane{host.kind, host.lane_size};
  if (device.scalar.kind != Scalar::opaque) return same_representation(lane, device.scalar);
  const std::string_view name = device.name;
  if (name.size() < 2 || name.back() < '1' || name.back() > '4') return true;
  const std::string_view stem = name.substr(0, name.size() - 1);
  const std::size_t size = device.size / static_cast<std::size_t>(name.back() - '0');
  if (stem == "float" || stem == "double") return same_representation(lane, {Scalar::floating, size});
  for (const std::string_view integer : {"char", "short", "int", "long", "longlong"}) {
    if (stem.substr(stem.starts_with('u') ? 1 : 0) == integer)
      return same_representation(lane, {Scalar::signed_integer, size});
  }
  return true;
}

}  // namespace

bool is_integer(ElementType type) { return type.kind != Scalar::opaque && type.kind != Scalar::floating; }

bool values_agree(ElementType host, const DataType& device) {
  if (host.size != device.size) return false;
  if (host.lane_size != 0) return lanes_agree(host, device);
  return !is_number(device) || same_representation(host, device.scalar);
}

bool elements_agree(ElementType host, const DataType& device) {
  if (device.size == 0 || is_byte(host) || (device.size == 1 && is_byte(device.scalar))) return true;
  if (host.lane_size != 0) return (is_number(device) || host.size == device.size) && lanes_agree(host, device);
  // A struct of several numbers may be read number by number. Against a struct or a vector the strides must agree.
  if (host.kind == Scalar::opaque) return is_number(device) ? host.size % device.size == 0 : host.size == device.size;
  if (device.scalar.kind == Scalar::opaque) return device.size % host.size == 0;
  return same_representation(host, device.scalar);
}

std::string host_type_name(ElementType type) {
  if (type.lane_size != 0)
    return fmt::format("{}-byte vector of {}", type.size, host_type_name({type.kind, type.lane_size}));
  switch (type.kind) {
    case Scalar::boolean: return "bool";
    case Scalar::signed_integer: return fmt::format("int{}_t", type.size * 8);
    case Scalar::unsigned_integer: return fmt::format("uint{}_t", type.size * 8);
    case Scalar::floating:
      if (is_half(type)) return "half";
      if (type.size == sizeof(float)) return "float";
      return type.size == sizeof(double) ? "double" : "long double";
    case Scalar::opaque: break;
  }
  return fmt::format("{}-byte struct", type.size);
}

}  // namespace simgpu
