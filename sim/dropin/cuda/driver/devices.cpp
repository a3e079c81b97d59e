// The device and its contexts.
#include <cstdio>
#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/runtime/device.hpp"

using namespace simgpu::cudart;

CUresult cuInit(unsigned flags) { return initialize_driver(flags); }

CUresult cuDriverGetVersion(int* version) {
  if (version == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult code, const char** name) {
  if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *name = code == CUDA_SUCCESS ? "CUDA_SUCCESS" : nullptr;
#define SIMGPU_NAME(word, number) \
  if (code == (number)) *name = "CUDA_ERROR_" #word;
  __SIMGPU_DRIVER_ERRORS(SIMGPU_NAME)
#undef SIMGPU_NAME
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult code, const char** text) {
  const CUresult status = cuGetErrorName(code, text);
  const char* words = cudaGetErrorString(as<cudaError_t>(code));
  if (status == CUDA_SUCCESS && !std::string_view(words).starts_with("unrecognized")) *text = words;
  return status;
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* /*how*/, unsigned flags, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    pass_on(cudaSetDeviceFlags(flags));
    CUcontext& made = out(context);
    made = create_context();
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return with_driver([&] {
    CUcontext popped = pop_context();
    if (context != nullptr) *context = popped;
  });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return with_driver([&] {
    check_device(ordinal);
    out(device) = ordinal;
  });
}

CUresult cuDeviceGetCount(int* count) {
  return with_driver([&] { pass_on(cudaGetDeviceCount(count)); });
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    require(room > 0, "there is no room for the name");
    std::snprintf(&out(name), room, "%s", device_properties().name);
  });
}

CUresult cuDeviceGetUuid(CUuuid* id, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    out(id) = device_properties().uuid;
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    out(bytes) = limits().global_memory_bytes;
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return with_driver([&] { pass_on(cudaDeviceGetAttribute(value, as<cudaDeviceAttr>(attribute), device)); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    out(major) = device_properties().major;
    out(minor) = device_properties().minor;
  });
}

CUresult cuDeviceGetPCIBusId(char* text, int room, CUdevice device) {
  return with_driver([&] { pass_on(cudaDeviceGetPCIBusId(text, room, device)); });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return with_driver([&] { pass_on(cudaDeviceCanAccessPeer(can, device, peer)); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    out(context) = retain_primary_context();
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return with_driver([&] {
    check_device(device);
    release_primary_context();
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return with_driver([&] {
    check_device(device);
    pass_on(cudaDeviceReset());
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return with_driver([&] {
    check_device(device);
    pass_on(cudaSetDeviceFlags(flags));
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return with_driver([&] {
    check_device(device);
    pass_on(cudaGetDeviceFlags(flags));
    out(is_active) = is_primary_context_active() ? 1 : 0;
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return with_driver([&] { destroy_context(context); });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return with_driver([&] { push_context(context); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return with_driver([&] { set_context(context); });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return with_driver([&] { out(context) = current_context(); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return with_context([&] { pass_on(cudaGetDevice(device)); });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return with_context([&] { pass_on(cudaGetDeviceFlags(flags)); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return with_driver([&] { out(id) = number_of(checked_context(context)); });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return with_driver([&] {
    checked_context(context);
    out(version) = 3020;
  });
}

CUresult cuCtxSynchronize() {
  return with_context([&] { pass_on(cudaDeviceSynchronize()); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return with_context([&] { pass_on(cudaDeviceSetLimit(as<cudaLimit>(limit), value)); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return with_context([&] { pass_on(cudaDeviceGetLimit(value, as<cudaLimit>(limit))); });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache preference) {
  return with_context([&] { pass_on(cudaDeviceSetCacheConfig(as<cudaFuncCache>(preference))); });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* preference) {
  return with_context([&] { pass_on(cudaDeviceGetCacheConfig(as<cudaFuncCache*>(preference))); });
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return with_context([&] { pass_on(cudaDeviceGetStreamPriorityRange(least, greatest)); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return with_context([&] {
    checked_context(peer);
    pass_on(cudaDeviceEnablePeerAccess(0, flags));
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return with_context([&] {
    checked_context(peer);
    pass_on(cudaDeviceDisablePeerAccess(0));
  });
}

CUresult cuProfilerStart() {
  return with_context([&] { pass_on(cudaProfilerStart()); });
}

CUresult cuProfilerStop() {
  return with_context([&] { pass_on(cudaProfilerStop()); });
}
