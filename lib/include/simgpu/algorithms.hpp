/// Algorithms on buffers, views and `Var`s of any element type, on any device. Cells of two or three dimensions count
/// row after row.
///
/// Each puts its kernels on `queue`, or on the device's default queue, and returns without waiting unless it returns a
/// value. Operands of other sizes are `Errc::size_mismatch`. Those at other locations, and outputs that overlap another
/// operand, are `Errc::invalid_argument`. Integers wrap around, and reals give the same bits in every run on one
/// device.
#pragma once

#include <simgpu/algorithms/copy_if.hpp>
#include <simgpu/algorithms/for_each.hpp>
#include <simgpu/algorithms/histogram.hpp>
#include <simgpu/algorithms/matrix.hpp>
#include <simgpu/algorithms/permute.hpp>
#include <simgpu/algorithms/random.hpp>
#include <simgpu/algorithms/reduce.hpp>
#include <simgpu/algorithms/scan.hpp>
#include <simgpu/algorithms/segments.hpp>
#include <simgpu/algorithms/sort.hpp>
#include <simgpu/algorithms/transform.hpp>

namespace simgpu {

/// Frees the scratch memory that the algorithms keep on the device for their next calls.
SIMGPU_API void release_scratch(const Device& device);

namespace detail {
/// For `simgpu compile-algorithms`: the modules of all that needs no expression.
SIMGPU_API std::string precompile_algorithms();
}  // namespace detail

}  // namespace simgpu
