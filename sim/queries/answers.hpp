/// The simulator's answers to OpenCL's queries, which the library and the OpenCL driver both give.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include <optional>
#include <span>
#include <vector>

#include "core/state.hpp"

namespace simgpu::sim {

inline constexpr cl_command_queue_properties queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

/// In texels, or for an array in layers.
inline constexpr std::size_t most_image_side = 16384, most_volume_side = 2048, most_image_layers = 2048,
                             most_buffer_texels = std::size_t{1} << 27;

/// Nothing, for a query that is unknown or whose answer is a handle.
using Answer = std::optional<std::vector<std::byte>>;

template <class T>
Answer list_answer(std::span<const T> values) {
  return std::vector(std::as_bytes(values).begin(), std::as_bytes(values).end());
}

/// The type is always spelled, since it is the specification's and not the value's.
template <class T>
Answer value_answer(std::type_identity_t<T> value) {
  return list_answer<T>({&value, 1});
}

inline Answer text_answer(const std::string& text) { return list_answer<char>({text.c_str(), text.size() + 1}); }

SIMGPU_API Answer platform_answer(cl_uint name);
SIMGPU_API Answer device_answer(const DeviceProperties& is, cl_uint name);
/// For `clGetKernelInfo` and `clGetKernelWorkGroupInfo`. `added_local_bytes` are those of the arguments.
SIMGPU_API Answer kernel_answer(const Signature& signature, cl_uint name);
SIMGPU_API Answer group_answer(const detail::KernelState& kernel, std::size_t added_local_bytes, cl_uint name);
/// For `clGetKernelSubGroupInfo`. `given` is its input, and `room` the number of sizes that the answer may have.
SIMGPU_API Answer sub_group_answer(const detail::KernelState& kernel, cl_uint name, std::span<const std::size_t> given,
                                   std::size_t room);
SIMGPU_API Answer parameter_answer(const Parameter& parameter, cl_uint name);

}  // namespace simgpu::sim
