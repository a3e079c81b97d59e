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
__SIMGPU_UNAVAILABLE("graphs") extern const __simgpu::AbsentCall
    cudaStreamBeginCapture, cudaStreamEndCapture, cudaGraphCreate, cudaGraphInstantiate,
    cudaGraphInstantiateWithFlags, cudaGraphLaunch, cudaGraphDestroy, cudaGraphExecDestroy, cudaGraphExecUpdate,
    cudaGraphAddKernelNode;
__SIMGPU_UNAVAILABLE("textures") extern const __simgpu::AbsentCall
    cudaCreateTextureObject, cudaDestroyTextureObject, cudaCreateSurfaceObject, cudaDestroySurfaceObject,
    cudaMallocArray, cudaMalloc3DArray, cudaFreeArray, cudaMemcpy2DToArray, cudaMemcpyToArray, cudaBindTexture;
__SIMGPU_UNAVAILABLE("cooperative launches") extern const __simgpu::AbsentCall
    cudaLaunchCooperativeKernel;
struct __SIMGPU_UNAVAILABLE("textures") cudaResourceDesc;
struct __SIMGPU_UNAVAILABLE("textures") cudaTextureDesc;
struct __SIMGPU_UNAVAILABLE("textures") cudaChannelFormatDesc;
// clang-format on
#undef __SIMGPU_UNAVAILABLE
