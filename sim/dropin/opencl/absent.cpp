// The entry points of what the device does not have. Each returns an error, so that none is a null pointer.
#include <algorithm>
#include <bit>
#include <tuple>

#include "dropin/opencl/context.hpp"

namespace simgpu::icd {
namespace {

constexpr const char* no_images = "the simulator has no images";
constexpr const char* no_sharing = "the simulator shares nothing with GL";
constexpr const char* no_optional = "the simulator does not have this optional function";
constexpr const char* no_later = "the simulator has OpenCL 1.2, and this function is of a later version";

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

void image_formats(cl_context context, cl_mem_flags /*flags*/, cl_mem_object_type /*type*/, cl_uint room,
                   cl_image_format* formats, cl_uint* count) {
  Context::from(context);
  require(room != 0 || formats == nullptr, CL_INVALID_VALUE, "there is no room for the answer");
  if (count != nullptr) *count = 0;
}

/// Direct3D's entries have no types outside Windows, where no loader calls them.
void fill_untyped(cl_icd_dispatch& table) {
  using Untyped = cl_int (*)();
  auto entries = std::bit_cast<std::array<Untyped, sizeof table / sizeof(Untyped)>>(table);
  std::ranges::replace(entries, Untyped(), +[]() -> cl_int { return CL_INVALID_OPERATION; });
  table = std::bit_cast<cl_icd_dispatch>(entries);
}

}  // namespace

void add_absent_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clGetSupportedImageFormats, image_formats);
  SIMGPU_ABSENT(clCreateImage, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clCreateImage2D, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clCreateImage3D, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clCreateSampler, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueReadImage, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueWriteImage, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueCopyImage, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueCopyImageToBuffer, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueCopyBufferToImage, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueMapImage, CL_INVALID_OPERATION, no_images);
  SIMGPU_ABSENT(clEnqueueFillImage, CL_INVALID_OPERATION, no_images);

  SIMGPU_ABSENT(clGetImageInfo, CL_INVALID_MEM_OBJECT, no_images);

  SIMGPU_ABSENT(clRetainSampler, CL_INVALID_SAMPLER, no_images);
  SIMGPU_ABSENT(clReleaseSampler, CL_INVALID_SAMPLER, no_images);
  SIMGPU_ABSENT(clGetSamplerInfo, CL_INVALID_SAMPLER, no_images);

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

  SIMGPU_ABSENT(clCreateCommandQueueWithProperties, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clCreatePipe, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clGetPipeInfo, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSVMAlloc, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSVMFree, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clEnqueueSVMFree, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clEnqueueSVMMemcpy, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clEnqueueSVMMemFill, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clEnqueueSVMMap, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clEnqueueSVMUnmap, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clCreateSamplerWithProperties, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSetKernelArgSVMPointer, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSetKernelExecInfo, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clGetKernelSubGroupInfoKHR, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clCloneKernel, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clCreateProgramWithIL, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clEnqueueSVMMigrateMem, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clGetDeviceAndHostTimer, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clGetHostTimer, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clGetKernelSubGroupInfo, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSetDefaultDeviceCommandQueue, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSetProgramReleaseCallback, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSetProgramSpecializationConstant, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clCreateBufferWithProperties, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clCreateImageWithProperties, CL_INVALID_OPERATION, no_later);
  SIMGPU_ABSENT(clSetContextDestructorCallback, CL_INVALID_OPERATION, no_later);

  fill_untyped(table);
}

}  // namespace simgpu::icd
