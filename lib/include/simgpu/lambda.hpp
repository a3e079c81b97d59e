/// The kernels through which the algorithms call lambdas. Nothing here is part of the interface.
#pragma once

#include <simgpu/queue.hpp>

#include <source_location>

namespace simgpu::detail {

/// The indices of one launch, with the column first. CUDA allows few blocks along y and z, so there may be several.
struct IndexSpace {
  std::size_t first[3];  // NOLINT(modernize-avoid-c-arrays): a std::array is the host's
  unsigned count[3];     // NOLINT(modernize-avoid-c-arrays)
  unsigned last_bits;    ///< How many bits the greatest index of all has.
};

/// Launches a kernel whose parameters are the closure and an `IndexSpace`, with at least a thread for each index.
SIMGPU_API void launch_over(const Queue& queue, const Closure& body, const Axes& extent, std::size_t greatest_index,
                            std::source_location where);
/// Launches a kernel whose parameters are the closure and the arguments, with at least `count` threads.
SIMGPU_API void launch_closure(const Queue& queue, const Closure& body, std::size_t count,
                               std::vector<Argument> arguments, std::source_location where);

#ifdef __CUDACC__
/// `Y` is `void` for one input.
template <class Body, class Result, class X, class Y>
__global__ void map_cells(Body body, const X* x, const Y* y, Result* out, unsigned long count) {
  const long i = static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (static_cast<unsigned long>(i) >= count) return;
  if constexpr (std::is_void_v<Y>) {
    if constexpr (requires { body(*x); }) {
      out[i] = static_cast<Result>(body(x[i]));
    } else {
      out[i] = static_cast<Result>(body(x[i], i));
    }
  } else if constexpr (requires { body(*x, *y); }) {
    out[i] = static_cast<Result>(body(x[i], y[i]));
  } else {
    out[i] = static_cast<Result>(body(x[i], y[i], i));
  }
}

/// Each thread folds one range of `in`: that between two `offsets`, or without any the next `length` elements. It
/// begins with its seed, if there are any. `totals` gets each result, and `steps` each sum on the way. Either may be
/// null.
template <class Body, class T>
__global__ void fold_ranges(Body body, T identity, const T* in, unsigned long count, const unsigned long* offsets,
                            unsigned long length, unsigned long ranges, const T* seeds, T* totals, T* steps,
                            bool is_inclusive) {
  const unsigned long range = static_cast<unsigned long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (range >= ranges) return;
  const unsigned long end = offsets != nullptr ? offsets[range + 1] : (range + 1) * length;
  T sum = seeds != nullptr ? seeds[range] : identity;
  for (unsigned long i = offsets != nullptr ? offsets[range] : range * length; i < end && i < count; ++i) {
    const T next = body(sum, in[i]);
    if (steps != nullptr) steps[i] = is_inclusive ? next : sum;
    sum = next;
  }
  if (totals != nullptr) totals[range] = sum;
}

template <class Result, class X, class Y, class Body>
Closure map_closure(const Body& body) {
  return {body, map_cells<Body, Result, X, Y>};
}

template <class T, class Body>
Closure fold_closure(const Body& body) {
  return {body, fold_ranges<Body, T>};
}
#else
template <class Body>
Closure refuse_lambda() {
  static_assert(sizeof(Body) == 0, "a lambda runs on a device only from a .cu file; here, write an expression as text");
  __builtin_unreachable();
}

template <class Result, class X, class Y, class Body>
Closure map_closure(const Body& /*body*/) {
  return refuse_lambda<Body>();
}

template <class T, class Body>
Closure fold_closure(const Body& /*body*/) {
  return refuse_lambda<Body>();
}
#endif

}  // namespace simgpu::detail
