#pragma once

#include <simgpu/algorithms/expression.hpp>

#ifdef __CUDACC__
#include <simgpu/parallel_for.hpp>
#endif

namespace simgpu {
namespace detail {

SIMGPU_API void for_each(const Axes& extent, std::size_t rank, const Expression& statements,
                         const OptionalQueue& queue);

}  // namespace detail

/// Runs statements of OpenCL C once for each index `i` below `count`, in any order and at once.
///
///     for_each(p.extent(), {"p[i] += dt * v[i];", {{"p", p}, {"v", v}, {"dt", 0.5F}}});
///
/// They run on the device of the buffers that they name.
inline void for_each(Count count, const Expression& statements, const OptionalQueue& queue = {}) {
  detail::for_each(detail::to_axes(count, 1), 1, statements, queue);
}

/// The same for each `row` and `column`. `i` counts them row after row, and `SIMGPU_AT(c, row, column)` is a cell.
inline void for_each(Extent2D extent, const Expression& statements, const OptionalQueue& queue = {}) {
  detail::for_each(detail::to_axes(extent, 1), 2, statements, queue);
}

/// The same with `slice` too.
template <std::same_as<Extent3D> Same = Extent3D>  // a template, so that two sizes in braces are an `Extent2D`
void for_each(Same extent, const Expression& statements, const OptionalQueue& queue = {}) {
  detail::for_each(detail::to_axes(extent, 1), 3, statements, queue);
}

#ifdef __CUDACC__
/// As `parallel_for(queue, extent, body)`.
template <class Sizes, detail::Lambda Body>
void for_each(const Sizes& extent, const Body& body, const Queue& queue,
              std::source_location call = std::source_location::current()) {
  parallel_for(queue, extent, body, call);
}
#endif

}  // namespace simgpu
