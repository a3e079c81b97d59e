// Native parameters. Each `clGet...Info` function has its own range of their numbers.
#include <simgpu/opencl.hpp>

#include "opencl/loader.hpp"
#include "opencl/open.hpp"
#include "support/fail.hpp"

namespace simgpu::opencl {
namespace {

/// Returns the driver's status.
cl_int ask(const detail::OpenclQuery& asked, std::span<std::byte> room, std::size_t& length) {
  const std::uintptr_t handle = asked.handle;
  const cl_uint parameter = asked.parameter;
  cl_device_id device = device_id(asked.device);
  const auto with = [&](const auto& function, auto... objects) {
    return function(objects..., parameter, room.size(), room.empty() ? nullptr : room.data(), &length);
  };
  const auto among = [&](cl_uint first, cl_uint count) { return parameter - first < count; };
  switch (asked.subject) {
    case detail::of_device: {
      if (among(CL_CONTEXT_REFERENCE_COUNT, 4)) return with(cl().GetContextInfo, std::bit_cast<cl_context>(handle));
      if (!among(CL_PLATFORM_PROFILE, 0x100)) return with(cl().GetDeviceInfo, device);
      return with(cl().GetPlatformInfo, query<cl_platform_id>(cl().GetDeviceInfo, device, CL_DEVICE_PLATFORM));
    }
    case detail::of_buffer: return with(cl().GetMemObjectInfo, std::bit_cast<cl_mem>(handle));
    case detail::of_queue: return with(cl().GetCommandQueueInfo, std::bit_cast<cl_command_queue>(handle));
    case detail::of_event: {
      auto* const event = std::bit_cast<cl_event>(handle);
      return among(CL_PROFILING_COMMAND_QUEUED, 0x10) ? with(cl().GetEventProfilingInfo, event)
                                                      : with(cl().GetEventInfo, event);
    }
    case detail::of_program: {
      auto* const program = std::bit_cast<cl_program>(handle);
      if (!among(CL_PROGRAM_BUILD_STATUS, 0xf)) return with(cl().GetProgramInfo, program);
      return with(cl().GetProgramBuildInfo, program, device);
    }
    case detail::of_kernel: break;
  }
  auto* const kernel = std::bit_cast<cl_kernel>(handle);
  if (among(CL_KERNEL_ARG_ADDRESS_QUALIFIER, 5)) return with(cl().GetKernelArgInfo, kernel, asked.index);
  if (!among(CL_KERNEL_WORK_GROUP_SIZE, 6)) return with(cl().GetKernelInfo, kernel);
  return with(cl().GetKernelWorkGroupInfo, kernel, device);
}

}  // namespace

std::size_t query_length(const detail::OpenclQuery& asked) {
  std::size_t bytes = 0;
  const cl_int status = ask(asked, {}, bytes);
  if (status == CL_INVALID_VALUE)
    fail(Errc::invalid_argument, "this object has no OpenCL parameter {:#x} (CL_INVALID_VALUE)", asked.parameter);
  if (status != CL_SUCCESS) check(status, fmt::format("asking for the OpenCL parameter {:#x}", asked.parameter));
  return bytes;
}

void read_query(const detail::OpenclQuery& asked, std::span<std::byte> room, bool measured) {
  std::size_t bytes = 0;
  const cl_int status = ask(asked, room, bytes);
  if (status == CL_INVALID_VALUE) bytes = query_length(asked);  // the room may have been too small
  if (bytes != room.size() && (status == CL_SUCCESS || status == CL_INVALID_VALUE)) {
    if (measured)
      fail(Errc::size_mismatch, "the OpenCL parameter {:#x} changed from {} bytes to {} while it was read; ask again",
           asked.parameter, room.size(), bytes);
    fail(Errc::size_mismatch, "the OpenCL parameter {:#x} has {} bytes, not {}", asked.parameter, bytes, room.size());
  }
  if (status != CL_SUCCESS) check(status, fmt::format("asking for the OpenCL parameter {:#x}", asked.parameter));
}

}  // namespace simgpu::opencl
