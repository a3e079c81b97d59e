// CUDA's keywords. In a source that is plain C++, they mean nothing.
#pragma once

#ifndef __cplusplus
#error "simgpu's CUDA headers need C++; compile this file with -x c++"
#endif

#ifdef __CUDACC__
#define __SIMGPU_CUDA_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define __SIMGPU_CUDA_ATTRIBUTE(...)
#endif

#define __host__ __SIMGPU_CUDA_ATTRIBUTE(host)
#ifdef __SIMGPU_MARK_DEVICE__
#define __device__ __SIMGPU_CUDA_ATTRIBUTE(device, annotate("device"))
#define __constant__ __SIMGPU_CUDA_ATTRIBUTE(constant, annotate("device"))
#else
#define __device__ __SIMGPU_CUDA_ATTRIBUTE(device)
#define __constant__ __SIMGPU_CUDA_ATTRIBUTE(constant)
#endif
#define __global__ __SIMGPU_CUDA_ATTRIBUTE(global)
#define __shared__ __SIMGPU_CUDA_ATTRIBUTE(shared)
#define __launch_bounds__(...) __SIMGPU_CUDA_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#ifdef __SIMGPU_CC__
#define __managed__ __SIMGPU_CUDA_ATTRIBUTE(device, section("simgpu_managed"))
#else
#define __managed__ __device__
#endif
#define __grid_constant__
#define __maxnreg__(count)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define __SIMGPU_DEVICE __device__ __forceinline__
#define __SIMGPU_BOTH __host__ __device__ __forceinline__
