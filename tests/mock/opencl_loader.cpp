// The real ICD loader, which this is linked to, but for one function that fails: MOCK_FAILURE="FUNCTION=STATUS".
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string>

namespace {

cl_int status_of(const std::string& function) {
  const char* failure = std::getenv("MOCK_FAILURE");
  if (failure == nullptr || !std::string(failure).starts_with(function + '=')) return CL_SUCCESS;
  return std::stoi(failure + function.size() + 1);
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(::dlopen("libOpenCL.so.1", RTLD_NOW), name));
}

template <class Function, class... Args>
cl_int fail_or_call(const char* name, Args... args) {
  return status_of(name) != CL_SUCCESS ? status_of(name) : real<Function>(name)(args...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Khronos's names are longer
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return fail_or_call<decltype(clGetPlatformIDs)>("clGetPlatformIDs", room, platforms, count);
}

cl_int clFinish(cl_command_queue queue) { return fail_or_call<decltype(clFinish)>("clFinish", queue); }

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint count, const cl_event* awaited,
                              cl_event* event) {
  return fail_or_call<decltype(clEnqueueNDRangeKernel)>("clEnqueueNDRangeKernel", queue, kernel, dimensions, offset,
                                                        global, local, count, awaited, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  *status = status_of("clCreateBuffer");
  if (*status != CL_SUCCESS) return nullptr;
  return real<decltype(clCreateBuffer)>("clCreateBuffer")(context, flags, bytes, host, status);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
