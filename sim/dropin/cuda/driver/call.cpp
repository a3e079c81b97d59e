#include "dropin/cuda/driver/call.hpp"

#include <atomic>

namespace simgpu::cudart {
namespace {

std::atomic<bool> has_initialized = false;

/// The driver's calls leave the runtime's last error alone.
CUresult driver_call(const std::function<void()>& body, AfterCrash after_crash, std::source_location caller) {
  if (!has_initialized && !has_runtime_started()) return CUDA_ERROR_NOT_INITIALIZED;
  const cudaError_t earlier = last_error();
  const cudaError_t code = api(body, after_crash, caller);
  last_error() = earlier;
  switch (code) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidPitchValue:
    case cudaErrorInvalidMemcpyDirection:
    case cudaErrorInvalidChannelDescriptor:
    case cudaErrorInvalidFilterSetting:
    case cudaErrorInvalidNormSetting: return CUDA_ERROR_INVALID_VALUE;
    case cudaErrorInvalidDeviceFunction: return CUDA_ERROR_INVALID_HANDLE;
    default: return as<CUresult>(code);
  }
}

}  // namespace

CUresult initialize_driver(unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  has_initialized = true;
  return with_driver([] {});
}

CUresult with_driver(const std::function<void()>& body, std::source_location caller) {
  return driver_call(body, AfterCrash::works, caller);
}

CUresult with_context(const std::function<void()>& body, std::source_location caller) {
  return driver_call([&] { checked_context(nullptr), body(); }, AfterCrash::fails, caller);
}

}  // namespace simgpu::cudart
