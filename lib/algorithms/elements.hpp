/// Element types, as the host converts them and as OpenCL C spells them.
#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu::algorithms {

using detail::Element;
using detail::Number;
using detail::Operand;
using detail::Scalar;
using detail::Shape;

inline constexpr Element u32 = detail::element_of<std::uint32_t>(), u64 = detail::element_of<std::uint64_t>(),
                         i64 = detail::element_of<std::int64_t>(), boolean = detail::element_of<bool>();

/// Calls `visit` with a zero of the type.
template <class Visit>
auto with_type(Number type, const Visit& visit) {
  switch (type) {
    case Number::i8: return visit(std::int8_t{});
    case Number::u8: return visit(std::uint8_t{});
    case Number::i16: return visit(std::int16_t{});
    case Number::u16: return visit(std::uint16_t{});
    case Number::i32: return visit(std::int32_t{});
    case Number::u32: return visit(std::uint32_t{});
    case Number::i64: return visit(std::int64_t{});
    case Number::u64: return visit(std::uint64_t{});
    case Number::f16: return visit(half{});
    case Number::f32: return visit(float{});
    case Number::f64: return visit(double{});
    case Number::boolean: break;
  }
  return visit(bool{});
}

inline bool is_real(Number type) { return type >= Number::f16 && type <= Number::f64; }
inline bool is_signed_integer(Number type) { return type < Number::f16 && static_cast<int>(type) % 2 == 0; }
/// One number of the type.
Element number(Number type);
/// The type that moves the element's bytes.
Element words_of(const Element& type);
/// The type that adds and multiplies alike, and cannot overflow.
Element wrapping(const Element& type);
/// The type itself, but `float` for a half.
Element widened(const Element& type);
/// The largest count or index that an integer type holds.
std::uint64_t greatest_of(const Element& type);

/// Whether an expression sees it as a number or a vector of OpenCL C. Any other is a struct with the array `s`.
bool has_arithmetic(const Element& type);
/// The names of its type in memory and in an expression.
std::string name_of(const Element& type);
std::string value_name_of(const Element& type);
/// What elements.cl needs to know of it.
std::string declaration_of(const Element& type);

/// A number becomes each lane of a vector, and the real part of a complex number. `what` is such as "reduce: the
/// identity", for a value that the type cannot have.
Scalar converted(const Scalar& value, const Element& type, std::string_view what);
Scalar lane_of(const Scalar& value, std::size_t lane);

/// For a parameter of its type.
Argument argument_of(const Scalar& value);
/// For a pointer of any type.
Argument argument_of(const Operand& operand);
Argument viewer_of(const Operand& operand);

/// Whether its cells are less aligned than the vectors or words that kernels take them for. The host's type may ask for
/// less, and a program's variable or an adopted pointer need have no more.
bool is_underaligned(const Operand& operand);

/// Its cells as elements of another type, of which each has a whole number.
Operand as(Operand operand, const Element& type);
/// Binds a name to an array, or with `is_array` false to its one element.
Binding bind(std::string name, const Operand& operand, bool is_array = true);
Binding bind(std::string name, const Scalar& value);

}  // namespace simgpu::algorithms
