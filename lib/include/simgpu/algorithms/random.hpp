/// Random numbers that depend only on a seed and an index, and that have the same bits on every backend.
#pragma once

#include <simgpu/algorithms/operand.hpp>

namespace simgpu {

/// Which numbers to take.
struct RandomStream {
  std::uint64_t seed = 0;
  std::uint64_t first = 0;  ///< The index of the first element, so that an array can be filled in parts.
};

namespace detail {

SIMGPU_API void fill_random(const Operand& out, RandomStream stream, bool is_normal, const OptionalQueue& queue);

}  // namespace detail

/// Gives each real number in `out` a value from 0 up to and without 1, and each integer any value of its type.
template <detail::Array Out>
void fill_uniform(Out&& out, RandomStream stream = {}, const OptionalQueue& queue = {}) {
  static_assert(detail::element_of<detail::ValueOf<Out>>().shape != detail::Shape::opaque,
                "random numbers need elements of one type of number");
  detail::fill_random(detail::output(out), stream, false, queue);
}

/// Gives each real number in `out` a value from the normal distribution of mean 0 and variance 1.
template <detail::Array Out>
void fill_normal(Out&& out, RandomStream stream = {}, const OptionalQueue& queue = {}) {
  static_assert(detail::stored_type_of<detail::ValueOf<Out>>().kind == detail::ElementType::Kind::floating,
                "a normal distribution needs elements of real numbers");
  detail::fill_random(detail::output(out), stream, true, queue);
}

}  // namespace simgpu
