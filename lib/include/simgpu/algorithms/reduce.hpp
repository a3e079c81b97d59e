/// Each reduction waits and returns its result, or leaves it in a `Var` and does not wait.
#pragma once

#include <simgpu/algorithms/expression.hpp>

namespace simgpu {

namespace detail {

/// With no `map`, that is the product of the inputs. With no `result`, it is returned.
SIMGPU_API Scalar reduce(const std::vector<Operand>& in, const Map* map, const Operator& combine, Element type,
                         const std::optional<Operand>& result, const OptionalQueue& queue);
SIMGPU_API std::uint64_t find_extremum(const Operand& in, bool greatest, const std::optional<Operand>& result,
                                       const OptionalQueue& queue);

template <class Result, class In>
using ResultOr = std::conditional_t<std::is_void_v<Result>, ValueOf<In>, Result>;

/// A vector's or a matrix's entry.
template <class T>
struct EntryOf : std::type_identity<T> {};
template <HasLanes T>
  requires(LanesOf<T>::shape != Shape::complex)
struct EntryOf<T> : EntryOf<typename LanesOf<T>::type> {};

template <class Cells>
using EntryIn = typename EntryOf<ValueOf<Cells>>::type;

template <class T>
T reduce_to_value(const std::vector<Operand>& in, const Map* map, const Operator& combine, const OptionalQueue& queue) {
  return reduce(in, map, combine, element_of<T>(), {}, queue).template as<T>();
}

}  // namespace detail

/// Combines all elements. With none, the result is the operator's identity.
template <detail::Array In>
[[nodiscard]] auto reduce(const In& in, const Operator& combine = {}, const OptionalQueue& queue = {}) {
  return detail::reduce_to_value<detail::ValueOf<In>>(std::vector{detail::input(in)}, nullptr, combine, queue);
}

template <detail::Array In>
void reduce(const In& in, Var<detail::ValueOf<In>>& result, const Operator& combine = {},
            const OptionalQueue& queue = {}) {
  detail::reduce(std::vector{detail::input(in)}, nullptr, combine, detail::element_of<detail::ValueOf<In>>(),
                 detail::output(result), queue);
}

/// Combines the expression's values, each converted to `Result`, which by default is the first input's type.
template <class Result = void, detail::Array In>
[[nodiscard]] auto transform_reduce(const In& in, const Function<detail::ResultOr<Result, In>, In>& expression,
                                    const Operator& combine = {}, const OptionalQueue& queue = {}) {
  return detail::reduce_to_value<detail::ResultOr<Result, In>>(std::vector{detail::input(in)}, &expression, combine,
                                                               queue);
}

template <class Result = void, detail::Array X, detail::Array Y>
[[nodiscard]] auto transform_reduce(const X& x, const Y& y,
                                    const Function<detail::ResultOr<Result, X>, X, Y>& expression,
                                    const Operator& combine = {}, const OptionalQueue& queue = {}) {
  return detail::reduce_to_value<detail::ResultOr<Result, X>>({detail::input(x), detail::input(y)}, &expression,
                                                              combine, queue);
}

/// Here the `Var` comes after the expression, since a `Var` can be a second input too.
template <class Result, detail::Array In>
void transform_reduce(const In& in, const Function<Result, In>& expression, Var<Result>& result,
                      const Operator& combine = {}, const OptionalQueue& queue = {}) {
  detail::reduce(std::vector{detail::input(in)}, &expression, combine, detail::element_of<Result>(),
                 detail::output(result), queue);
}

template <class Result, detail::Array X, detail::Array Y>
void transform_reduce(const X& x, const Y& y, const Function<Result, X, Y>& expression, Var<Result>& result,
                      const Operator& combine = {}, const OptionalQueue& queue = {}) {
  detail::reduce({detail::input(x), detail::input(y)}, &expression, combine, detail::element_of<Result>(),
                 detail::output(result), queue);
}

/// The sum of the products of the elements, or of all their entries. It conjugates a complex `x`.
template <detail::Array X, detail::Array Y>
[[nodiscard]] auto dot(const X& x, const Y& y, const OptionalQueue& queue = {}) {
  detail::require_one_type<X, Y>();
  return detail::reduce_to_value<detail::EntryIn<X>>({detail::input(x), detail::input(y)}, nullptr, op::plus, queue);
}

template <detail::Array X, detail::Array Y>
void dot(const X& x, const Y& y, Var<detail::EntryIn<X>>& result, const OptionalQueue& queue = {}) {
  detail::require_one_type<X, Y>();
  detail::reduce({detail::input(x), detail::input(y)}, nullptr, op::plus, detail::element_of<detail::EntryIn<X>>(),
                 detail::output(result), queue);
}

/// The index of the first NaN, or else of the first least element. An empty input is `Errc::invalid_argument`.
template <detail::Array In>
[[nodiscard]] std::size_t argmin(const In& in, const OptionalQueue& queue = {}) {
  detail::require_order<In>();
  return detail::find_extremum(detail::input(in), false, {}, queue);
}

template <detail::Array In>
void argmin(const In& in, Var<std::uint64_t>& index, const OptionalQueue& queue = {}) {
  detail::require_order<In>();
  detail::find_extremum(detail::input(in), false, detail::output(index), queue);
}

/// The same for the greatest.
template <detail::Array In>
[[nodiscard]] std::size_t argmax(const In& in, const OptionalQueue& queue = {}) {
  detail::require_order<In>();
  return detail::find_extremum(detail::input(in), true, {}, queue);
}

template <detail::Array In>
void argmax(const In& in, Var<std::uint64_t>& index, const OptionalQueue& queue = {}) {
  detail::require_order<In>();
  detail::find_extremum(detail::input(in), true, detail::output(index), queue);
}

}  // namespace simgpu
