/// Lambdas as kernels, for a `.cu` file that `simgpu cc` or nvcc compiles.
#pragma once

#ifndef __CUDACC__
#error "<simgpu/parallel_for.hpp> is for .cu files: build this one with `simgpu cc` or nvcc"
#endif

#include <simgpu/lambda.hpp>

#include <bit>
#include <climits>
#include <limits>
#include <source_location>

namespace simgpu {
namespace detail {

template <class Index>
inline constexpr unsigned long greatest_as = LONG_MAX;
template <std::integral Index>
inline constexpr unsigned long greatest_as<Index> = LONG_MAX & std::numeric_limits<Index>::max();

/// The greatest index that a call operator of this type takes unchanged.
template <class Call>
inline constexpr unsigned long greatest_for = LONG_MAX;
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMGPU_GREATEST_FOR(qualifiers)                                                  \
  template <class Body, class Result, class... Indices>                                  \
  inline constexpr unsigned long greatest_for<Result (Body::*)(Indices...) qualifiers> = \
      (greatest_as<std::remove_cvref_t<Indices>> & ...);
// NOLINTEND(bugprone-macro-parentheses)
SIMGPU_GREATEST_FOR()
SIMGPU_GREATEST_FOR(noexcept)
SIMGPU_GREATEST_FOR(const)
SIMGPU_GREATEST_FOR(const noexcept)
SIMGPU_GREATEST_FOR(&)
SIMGPU_GREATEST_FOR(& noexcept)
SIMGPU_GREATEST_FOR(const&)
SIMGPU_GREATEST_FOR(const& noexcept)
#undef SIMGPU_GREATEST_FOR

template <class Body, class = void>
inline constexpr unsigned long greatest_index = LONG_MAX;
template <class Body>
inline constexpr unsigned long greatest_index<Body, std::void_t<decltype(&Body::operator())>> =
    greatest_for<decltype(&Body::operator())>;

template <class Body>
inline constexpr unsigned index_bits = std::bit_width(greatest_index<Body>);

template <std::size_t Rank, class Body>
__global__ void for_each_index(Body body, IndexSpace space) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
#if defined(__NVCC__) && !defined(__SIMGPU_CC__)
  // Here only the device knows a lambda's parameters.
  if (space.last_bits > index_bits<Body>) __trap();
#endif
  if (x >= space.count[0] || (Rank >= 2 && y >= space.count[1]) || (Rank == 3 && z >= space.count[2])) return;
  const long column = space.first[0] + x;
  [[maybe_unused]] const long row = space.first[1] + y;
  [[maybe_unused]] const long slice = space.first[2] + z;
  if constexpr (Rank == 1) {
    body(column);
  } else if constexpr (Rank == 2) {
    body(row, column);
  } else {
    body(slice, row, column);
  }
}

inline Queue queue_of(const Queue& queue) { return queue; }
inline Queue queue_of(const Device& device) { return device.default_queue(); }

template <std::size_t Rank, class Body>
void parallel_for(const Queue& queue, Extent<Rank> extent, const Body& body, std::source_location where) {
  launch_over(queue, {body, for_each_index<Rank, Body>}, to_axes(extent, 1), greatest_index<Body>, where);
}

template <class T>
concept DeviceOrQueue = std::same_as<T, Device> || std::same_as<T, Queue>;

}  // namespace detail

/// Calls `body(index)` once for each index below `count`, on a queue or on a device's default one, and does not wait.
///
/// `body` is a `__device__` lambda that captures viewers and values by copy, or a function object of that kind. The
/// calls run in any order and at once. On OpenCL it is `Errc::unsupported`.
template <detail::DeviceOrQueue Where, class Body>
void parallel_for(const Where& where, Count count, const Body& body,
                  std::source_location call = std::source_location::current()) {
  detail::parallel_for<1>(detail::queue_of(where), count, body, call);
}

/// The same with `body(row, column)`.
template <detail::DeviceOrQueue Where, class Body>
void parallel_for(const Where& where, Extent2D extent, const Body& body,
                  std::source_location call = std::source_location::current()) {
  detail::parallel_for<2>(detail::queue_of(where), extent, body, call);
}

/// The same with `body(slice, row, column)`.
template <detail::DeviceOrQueue Where, class Body,
          std::same_as<Extent3D> Same = Extent3D>  // less preferred for two sizes in braces
void parallel_for(const Where& where, Same extent, const Body& body,
                  std::source_location call = std::source_location::current()) {
  detail::parallel_for<3>(detail::queue_of(where), extent, body, call);
}

}  // namespace simgpu
