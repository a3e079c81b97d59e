// What the runtime does not have. A program that uses it fails to build, but in a kernel's file the host code parses.
#pragma once

namespace __simgpu {
struct AbsentCall {
  template <class... Arguments>
  cudaError_t operator()(const Arguments&...) const;
};
}  // namespace __simgpu

#if defined(__SIMGPU_CC__) && __has_attribute(unavailable)
#define __SIMGPU_UNAVAILABLE(what) __attribute__((unavailable("simgpu has no " what)))
#else
#define __SIMGPU_UNAVAILABLE(what)
#endif

// clang-format off
__SIMGPU_UNAVAILABLE("mipmaps") extern const __simgpu::AbsentCall
    cudaMallocMipmappedArray, cudaGetMipmappedArrayLevel;
__SIMGPU_UNAVAILABLE("sharing between processes") extern const __simgpu::AbsentCall
    cudaIpcGetMemHandle, cudaIpcOpenMemHandle, cudaIpcGetEventHandle;
__SIMGPU_UNAVAILABLE("graphics interop") extern const __simgpu::AbsentCall
    cudaGraphicsMapResources, cudaImportExternalMemory;
// clang-format on
#undef __SIMGPU_UNAVAILABLE
