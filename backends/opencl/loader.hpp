/// The part of OpenCL 1.2 that simgpu uses, from the ICD loader.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/shared_library.hpp"

namespace simgpu::opencl {

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define SIMGPU_FUNCTION(name) \
  LibraryFunction<decltype(::cl##name)> name { library, "cl" #name }
// NOLINTEND(bugprone-macro-parentheses)

struct Loader {
  SharedLibrary library{"the OpenCL ICD loader",
                        "SIMGPU_OPENCL_LOADER",
                        {"libOpenCL.so.1"},
                        "install it and a driver (Debian: apt install pocl-opencl-icd)"};

  SIMGPU_FUNCTION(BuildProgram);
  SIMGPU_FUNCTION(CreateBuffer);
  SIMGPU_FUNCTION(CreateCommandQueue);
  SIMGPU_FUNCTION(CreateContext);
  SIMGPU_FUNCTION(CreateKernel);
  SIMGPU_FUNCTION(CreateProgramWithSource);
  SIMGPU_FUNCTION(EnqueueBarrierWithWaitList);
  SIMGPU_FUNCTION(EnqueueCopyBuffer);
  SIMGPU_FUNCTION(EnqueueCopyBufferRect);
  SIMGPU_FUNCTION(EnqueueFillBuffer);
  SIMGPU_FUNCTION(EnqueueMapBuffer);
  SIMGPU_FUNCTION(EnqueueMarkerWithWaitList);
  SIMGPU_FUNCTION(EnqueueNDRangeKernel);
  SIMGPU_FUNCTION(EnqueueReadBuffer);
  SIMGPU_FUNCTION(EnqueueReadBufferRect);
  SIMGPU_FUNCTION(EnqueueUnmapMemObject);
  SIMGPU_FUNCTION(EnqueueWriteBuffer);
  SIMGPU_FUNCTION(EnqueueWriteBufferRect);
  SIMGPU_FUNCTION(Finish);
  SIMGPU_FUNCTION(Flush);
  SIMGPU_FUNCTION(GetCommandQueueInfo);
  SIMGPU_FUNCTION(GetContextInfo);
  SIMGPU_FUNCTION(GetDeviceIDs);
  SIMGPU_FUNCTION(GetDeviceInfo);
  SIMGPU_FUNCTION(GetEventInfo);
  SIMGPU_FUNCTION(GetEventProfilingInfo);
  SIMGPU_FUNCTION(GetKernelArgInfo);
  SIMGPU_FUNCTION(GetKernelInfo);
  SIMGPU_FUNCTION(GetKernelWorkGroupInfo);
  SIMGPU_FUNCTION(GetMemObjectInfo);
  SIMGPU_FUNCTION(GetPlatformIDs);
  SIMGPU_FUNCTION(GetPlatformInfo);
  SIMGPU_FUNCTION(GetProgramBuildInfo);
  SIMGPU_FUNCTION(GetProgramInfo);
  SIMGPU_FUNCTION(ReleaseCommandQueue);
  SIMGPU_FUNCTION(ReleaseContext);
  SIMGPU_FUNCTION(ReleaseEvent);
  SIMGPU_FUNCTION(ReleaseKernel);
  SIMGPU_FUNCTION(ReleaseMemObject);
  SIMGPU_FUNCTION(ReleaseProgram);
  SIMGPU_FUNCTION(RetainCommandQueue);
  SIMGPU_FUNCTION(RetainContext);
  SIMGPU_FUNCTION(RetainMemObject);
  SIMGPU_FUNCTION(SetEventCallback);
  SIMGPU_FUNCTION(SetKernelArg);
  SIMGPU_FUNCTION(WaitForEvents);
};

#undef SIMGPU_FUNCTION

/// Opens the loader on first use. Throws `Errc::unavailable`.
const Loader& cl();

/// Unless `status` is success, throws the `Error` for it, with its name and what to do.
void check(cl_int status, std::string_view action);

/// Calls a function that returns a status.
template <class Function, class... Args>
void call(const Function& function, Args... args) {
  if (const cl_int status = function(args...); status != CL_SUCCESS) check(status, function.name());
}

/// Calls a function that makes an object and gives its status in a last parameter.
template <class Function, class... Args>
auto create(const Function& function, Args... args) {
  cl_int status = CL_SUCCESS;
  const auto made = function(args..., &status);
  check(status, function.name());
  return made;
}

/// Calls one of the `Get...Info` functions, with `args` up to the parameter's name.
template <class T, class Function, class... Args>
T query(const Function& function, Args... args) {
  T value{};
  // NOLINTBEGIN(bugprone-sizeof-expression): a handle is a pointer
  if constexpr (requires { value.resize(0); }) {
    std::size_t bytes = 0;
    call(function, args..., 0, nullptr, &bytes);
    value.resize(bytes / sizeof(typename T::value_type));
    if (bytes != 0) call(function, args..., bytes, static_cast<void*>(value.data()), nullptr);
    if constexpr (std::is_same_v<T, std::string>) value = value.c_str();
  } else {
    call(function, args..., sizeof(T), static_cast<void*>(&value), nullptr);
  }
  // NOLINTEND(bugprone-sizeof-expression)
  return value;
}

inline void wait_until_ended(cl_event event) { call(cl().WaitForEvents, 1, &event); }

struct Release {
  void operator()(cl_context object) const { cl().ReleaseContext.attempt(object); }
  void operator()(cl_command_queue object) const { cl().ReleaseCommandQueue.attempt(object); }
  void operator()(cl_mem object) const { cl().ReleaseMemObject.attempt(object); }
  void operator()(cl_program object) const { cl().ReleaseProgram.attempt(object); }
  void operator()(cl_kernel object) const { cl().ReleaseKernel.attempt(object); }
  void operator()(cl_event object) const { cl().ReleaseEvent.attempt(object); }
};

/// One reference to an object. The driver keeps the object for the commands that still use it.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

}  // namespace simgpu::opencl
