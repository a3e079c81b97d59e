#pragma once

#include "algorithms/elements.hpp"

namespace simgpu::algorithms {

/// An operator, for one element type.
struct Combiner {
  Combiner(std::string_view algorithm, const Operator& given, const Element& element);

  /// Whether it takes one lane of all the elements at a time, since kernels have no type for them whole.
  bool is_by_lanes = false;
  Element type;  ///< That kernels work in.
  Expression expression = "";
  std::optional<detail::Closure> lambda;  ///< In place of the expression.
  Scalar identity;
  Scalar empty;  ///< The result of no elements. For a sum of reals it is +0, where the identity is -0.
};

/// The product of two values in OpenCL C, which cannot overflow.
std::string product_of(const Element& type, std::string_view a, std::string_view b);

}  // namespace simgpu::algorithms
