#include "algorithms/elements.hpp"

#include <algorithm>
#include <limits>

#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

using detail::ArgumentData;
using detail::ElementType;
using detail::Inside;

const char* lane_name(Number type) {
  return std::array{"char", "uchar", "short", "ushort", "int",    "uint",
                    "long", "ulong", "half",  "float",  "double", "bool"}
      .at(static_cast<std::size_t>(type));
}

/// The type that holds a lane in memory.
const char* stored_lane_name(Number type) {
  if (type == Number::f16) return "ushort";
  return type == Number::boolean ? "uchar" : lane_name(type);
}

bool is_packed(const Element& type) { return type.lanes == 3 && type.size == 3 * number(type.lane).size; }

bool is_plain_number(const Element& type) {
  return type.shape == Shape::number && type.lane != Number::f16 && type.lane != Number::boolean;
}

/// Any other type passes for a struct of its size.
ElementType argument_type(const Element& type) {
  if (type.shape != Shape::number) return {.size = type.size};
  return with_type(type.lane, []<class T>(T) { return detail::element_type_of<Stored<T>>(); });
}

Scalar converted_number(const Scalar& value, Number type, std::string_view what) {
  const long double exact = with_type(value.type.lane, [&]<class T>(T) -> long double { return value.as<T>(); });
  return with_type(type, [&]<class To>(To) {
    if constexpr (std::is_integral_v<To>) {
      if (!is_real(value.type.lane))
        return Scalar::of(with_type(value.type.lane, [&]<class T>(T) { return static_cast<To>(value.as<T>()); }));
      const bool fits = exact >= std::numeric_limits<To>::min() && exact <= std::numeric_limits<To>::max();
      if (!fits) fail(Errc::invalid_argument, "{} {} is no {}", what, exact, lane_name(type));
    }
    return Scalar::of(static_cast<To>(exact));
  });
}

}  // namespace

Element number(Number type) {
  return with_type(type, []<class T>(T) { return detail::element_of<T>(); });
}

Element words_of(const Element& type) {
  if (type.size == sizeof(uint4)) return detail::element_of<uint4>();
  const Element words = detail::opaque_element(type.size);
  return words.lanes == 1 ? number(words.lane) : words;
}

Element wrapping(const Element& type) {
  return type.shape == Shape::number && is_signed_integer(type.lane) ? words_of(type) : type;
}

Element widened(const Element& type) { return type == number(Number::f16) ? number(Number::f32) : type; }

std::uint64_t greatest_of(const Element& type) {
  return UINT64_MAX >> (64 - 8 * type.size + (is_signed_integer(type.lane) ? 1 : 0));
}

bool has_arithmetic(const Element& type) {
  if (type.shape == Shape::opaque) return false;
  const bool has_vector = type.lanes <= 4 || type.lanes == 8 || type.lanes == 16;
  return type.lanes == 1 || (has_vector && type.lane != Number::f16 && type.lane != Number::boolean);
}

std::string name_of(const Element& type) {
  if (is_plain_number(type)) return lane_name(type.lane);
  return fmt::format("simgpu_{}{}{}_in_{}_", has_arithmetic(type) ? "" : "struct_", lane_name(type.lane), type.lanes,
                     type.size);
}

std::string value_name_of(const Element& type) {
  if (!has_arithmetic(type)) return name_of(type);
  const char* lane = lane_name(widened(type).lane);
  return type.lanes == 1 ? lane : fmt::format("{}{}", lane, type.lanes);
}

std::string declaration_of(const Element& type) {
  const std::string name = name_of(type);
  const char* lane = stored_lane_name(type.lane);
  if (is_plain_number(type)) return fmt::format("SIMGPU_PLAIN({})\n", name);
  if (!has_arithmetic(type))
    return fmt::format("SIMGPU_STRUCT({}, {}, {})\n", name, lane, type.size / number(type.lane).size);
  if (type.lanes == 1) return fmt::format("SIMGPU_{}({})\n", type.lane == Number::f16 ? "HALF" : "BOOL", name);
  return fmt::format("SIMGPU_{}({}, {}, {})\n", is_packed(type) ? "PACKED" : "VECTOR", name, lane, value_name_of(type));
}

Scalar converted(const Scalar& value, const Element& type, std::string_view what) {
  if (value.type == type) return value;
  const bool has_lanes = value.type.shape != Shape::opaque && type.shape != Shape::opaque;
  if (!has_lanes || (value.type.lanes != 1 && value.type.lanes != type.lanes))
    fail(Errc::invalid_argument, "{} must be a number, or of the elements' type", what);
  Scalar result{type};
  const std::size_t lanes = type.shape == Shape::complex ? value.type.lanes : type.lanes;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::string bytes = converted_number(lane_of(value, lane % value.type.lanes), type.lane, what).bytes;
    result.bytes.replace(lane * bytes.size(), bytes.size(), bytes);
  }
  return result;
}

Scalar lane_of(const Scalar& value, std::size_t lane) {
  const Element type = number(value.type.lane);
  return {type, value.bytes.substr(lane * type.size, type.size)};
}

Argument argument_of(const Scalar& value) {
  return Inside::make<Argument>(
      ArgumentData{.kind = ArgumentData::Kind::value, .type = argument_type(value.type), .bytes = value.bytes});
}

// An empty one may be anywhere.
Argument argument_of(const Operand& operand) {
  if (operand.size == 0) return Argument(nullptr);
  return Inside::make<Argument>(ArgumentData{.kind = ArgumentData::Kind::buffer,
                                             .type = detail::element_type_of<std::byte>(),
                                             .view = operand.cells,
                                             .is_const = operand.is_const});
}

Argument viewer_of(const Operand& operand) {
  const detail::RawView cells = operand.size != 0 ? operand.cells : detail::RawView(operand.cells.rank());
  const detail::RawViewer viewer = cells.viewer();
  return Inside::make<Argument>(ArgumentData{.kind = ArgumentData::Kind::viewer,
                                             .type = argument_type(operand.type),
                                             .bytes = {reinterpret_cast<const char*>(&viewer), sizeof viewer},
                                             .view = cells,
                                             .is_const = operand.is_const});
}

bool is_underaligned(const Operand& operand) {
  if (operand.size == 0) return false;
  const Element& type = operand.type;
  const auto alignment_of = [](const Element& own) {
    return has_arithmetic(own) && !is_packed(own) ? own.size : number(own.lane).size;
  };
  return operand.cells.alignment() < std::max(alignment_of(type), alignment_of(words_of(type)));
}

Operand as(Operand operand, const Element& type) {
  operand.size = operand.size * operand.type.size / type.size;
  operand.type = type;
  return operand;
}

Binding bind(std::string name, const Operand& operand, bool is_array) {
  return Inside::make<Binding>(detail::RawBinding{std::move(name), operand, is_array});
}

Binding bind(std::string name, const Scalar& value) {
  return Inside::make<Binding>(detail::RawBinding{std::move(name), value});
}

}  // namespace simgpu::algorithms
