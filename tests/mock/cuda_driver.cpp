// Stands in for libcuda.so.1: one GPU that keeps memory and runs nothing.
//
// MOCK_FAILURE="FUNCTION=STATUS" makes that function fail, and MOCK_IMAGE names a file for the PTX that is loaded.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <string_view>

namespace {

int status_of(std::string_view function) {
  const char* failure = std::getenv("MOCK_FAILURE");
  if (failure == nullptr || !std::string_view(failure).starts_with(function)) return 0;
  return std::stoi(failure + function.size() + 1);
}

}  // namespace

// The effect happens only if the function is to succeed.
#define MOCK(name, parameters, ...)                         \
  extern "C" int name parameters {                          \
    if (const int status = status_of(#name)) return status; \
    __VA_ARGS__;                                            \
    return 0;                                               \
  }

// clang-format off
MOCK(cuInit, (), )
MOCK(cuDeviceGetCount, (int* count), *count = 1)
MOCK(cuDeviceGet, (int* device), *device = 0)
MOCK(cuDeviceGetName, (char* name, int size), std::snprintf(name, size, "mock GPU"))
MOCK(cuDeviceTotalMem_v2, (std::size_t* bytes), *bytes = 1 << 30)
MOCK(cuDeviceGetAttribute, (int* value, int which),
     *value = std::map<int, int>{{1, 1024}, {75, 9}, {76, 0}}.emplace(which, 65535).first->second)
MOCK(cuDevicePrimaryCtxRetain, (), )
MOCK(cuCtxSynchronize, (), )
MOCK(cuStreamCreate, (), )
MOCK(cuStreamSynchronize, (), )
MOCK(cuMemAlloc_v2, (void** block, std::size_t bytes), *block = std::calloc(1, bytes))
MOCK(cuMemFree_v2, (void* block), std::free(block))
MOCK(cuMemsetD8Async, (void* to, unsigned char value, std::size_t bytes), std::memset(to, value, bytes))
MOCK(cuMemsetD32Async, (unsigned* to, unsigned value, std::size_t count), std::fill_n(to, count, value))
MOCK(cuMemcpyHtoDAsync_v2, (void* to, const void* from, std::size_t bytes), std::memcpy(to, from, bytes))
MOCK(cuMemcpyDtoHAsync_v2, (void* to, const void* from, std::size_t bytes), std::memcpy(to, from, bytes))
MOCK(cuModuleLoadDataEx, (void*, const char* image),
     if (const char* file = std::getenv("MOCK_IMAGE")) std::ofstream(file) << image)
MOCK(cuModuleGetFunction, (), )
MOCK(cuFuncGetAttribute, (int* value, int which), *value = which == 0 ? 1024 : 0)
MOCK(cuFuncSetAttribute, (), )
MOCK(cuLaunchKernel, (), )
// clang-format on

extern "C" int cuGetErrorName(int status, const char** name) {
  *name = std::map<int, const char*>{{2, "CUDA_ERROR_OUT_OF_MEMORY"},
                                     {100, "CUDA_ERROR_NO_DEVICE"},
                                     {222, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"},
                                     {700, "CUDA_ERROR_ILLEGAL_ADDRESS"},
                                     {701, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"}}[status];
  return 0;
}
