/// The six element types, and the operators on them.
#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu::algorithms {

using detail::Number;
using detail::Operand;
using detail::Scalar;

inline constexpr std::array all_numbers{Number::i32, Number::u32, Number::i64, Number::u64, Number::f32, Number::f64};

/// Calls `visit` with a zero of the type.
template <class Visit>
auto with_type(Number type, const Visit& visit) {
  switch (type) {
    case Number::i32: return visit(std::int32_t{});
    case Number::u32: return visit(std::uint32_t{});
    case Number::i64: return visit(std::int64_t{});
    case Number::u64: return visit(std::uint64_t{});
    case Number::f32: return visit(float{});
    case Number::f64: break;
  }
  return visit(double{});
}

/// In OpenCL C.
const char* name_of(Number type);
std::size_t size_of(Number type);
inline bool is_real(Number type) { return type == Number::f32 || type == Number::f64; }
inline bool is_signed_integer(Number type) { return type == Number::i32 || type == Number::i64; }
/// The unsigned integer of the same size.
inline Number bits_of(Number type) { return size_of(type) == 4 ? Number::u32 : Number::u64; }
/// The type that adds and multiplies alike, and cannot overflow.
inline Number wrapping(Number type) { return is_real(type) ? type : bits_of(type); }
/// The largest count or index that an integer type holds.
std::uint64_t greatest_of(Number type);

/// The argument for a parameter of `type`, with the scalar's bits.
Argument argument_of(Number type, Scalar value);

/// An operator, for one element type.
struct Combiner {
  Combiner(std::string_view algorithm, const Operator& given, Number element);

  Number type;  ///< That kernels work in.
  Expression expression = "";
  Scalar identity;
  Scalar empty;  ///< The result of no elements. For a sum of reals it is +0, where the identity is -0.
};

}  // namespace simgpu::algorithms
