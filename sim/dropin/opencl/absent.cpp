// The entry points of what the device does not have. Each returns an error, so that none is a null pointer.
#include <algorithm>
#include <bit>
#include <tuple>

#include "dropin/opencl/context.hpp"

namespace simgpu::icd {
namespace {

constexpr const char* no_pipes = "the simulator has no pipes";
constexpr const char* no_sharing = "the simulator shares nothing with GL";
constexpr const char* no_optional = "the simulator does not have this optional function";

cl_int refuse_absent(const char* name, cl_int code, const char* cause) {
  const Call scope(name);
  try {
    throw Refusal(code, cause);
  } catch (const Refusal&) {
    return scope.translate();
  }
}

/// `Refuse` is a lambda's type, which makes each entry point a function of its own.
template <class Refuse, class Result, class... Args>
void set_absent(Result(CL_API_CALL*& entry)(Args...), Refuse /*refuse*/) {
  entry = [](Args... args) -> Result {
    [[maybe_unused]] const cl_int code = Refuse()();
    [[maybe_unused]] const auto last = std::get<sizeof...(Args) - 1>(std::tuple(args...));
    if constexpr (std::is_pointer_v<Result> && std::is_same_v<decltype(last), cl_int* const>) {
      if (last != nullptr) *last = code;
    }
    if constexpr (std::is_same_v<Result, cl_int>) {
      return code;
    } else {
      return Result();
    }
  };
}

#define SIMGPU_ABSENT(entry, code, cause) set_absent(table.entry, [] { return refuse_absent(#entry, code, cause); })

/// Direct3D's entries have no types outside Windows, where no loader calls them.
void fill_untyped(cl_icd_dispatch& table) {
  using Untyped = cl_int (*)();
  auto entries = std::bit_cast<std::array<Untyped, sizeof table / sizeof(Untyped)>>(table);
  std::ranges::replace(entries, Untyped(), +[]() -> cl_int { return CL_INVALID_OPERATION; });
  table = std::bit_cast<cl_icd_dispatch>(entries);
}

}  // namespace

void add_absent_entries(cl_icd_dispatch& table) {
  SIMGPU_ABSENT(clCreateFromGLBuffer, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clCreateFromGLTexture, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clCreateFromGLTexture2D, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clCreateFromGLTexture3D, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clCreateFromGLRenderbuffer, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clCreateEventFromGLsyncKHR, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clEnqueueAcquireGLObjects, CL_INVALID_CONTEXT, no_sharing);
  SIMGPU_ABSENT(clEnqueueReleaseGLObjects, CL_INVALID_CONTEXT, no_sharing);

  SIMGPU_ABSENT(clGetGLObjectInfo, CL_INVALID_GL_OBJECT, no_sharing);
  SIMGPU_ABSENT(clGetGLTextureInfo, CL_INVALID_GL_OBJECT, no_sharing);

  SIMGPU_ABSENT(clGetGLContextInfoKHR, CL_INVALID_OPERATION, no_sharing);
  SIMGPU_ABSENT(clCreateFromEGLImageKHR, CL_INVALID_OPERATION, no_sharing);
  SIMGPU_ABSENT(clEnqueueAcquireEGLObjectsKHR, CL_INVALID_OPERATION, no_sharing);
  SIMGPU_ABSENT(clEnqueueReleaseEGLObjectsKHR, CL_INVALID_OPERATION, no_sharing);
  SIMGPU_ABSENT(clCreateEventFromEGLSyncKHR, CL_INVALID_OPERATION, no_sharing);

  SIMGPU_ABSENT(clEnqueueNativeKernel, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clSetCommandQueueProperty, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clCreateSubDevicesEXT, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clRetainDeviceEXT, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clReleaseDeviceEXT, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clGetDeviceAndHostTimer, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clGetHostTimer, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clSetDefaultDeviceCommandQueue, CL_INVALID_OPERATION, no_optional);
  SIMGPU_ABSENT(clSetProgramReleaseCallback, CL_INVALID_OPERATION, no_optional);

  SIMGPU_ABSENT(clCreatePipe, CL_INVALID_OPERATION, no_pipes);
  SIMGPU_ABSENT(clGetPipeInfo, CL_INVALID_MEM_OBJECT, no_pipes);

  fill_untyped(table);
}

}  // namespace simgpu::icd
