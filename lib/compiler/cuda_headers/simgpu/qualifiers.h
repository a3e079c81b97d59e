// CUDA's keywords. In a source that is plain C or C++, they mean nothing.
#pragma once

// These let one declaration serve both languages.
#ifdef __cplusplus
#define __SIMGPU_OR(value) = value
#define __SIMGPU_ENUM(name) enum name : int
#define __SIMGPU_STRUCT(name) struct name
#define __SIMGPU_BEGIN_C _Pragma("GCC visibility push(default)") extern "C" {
#define __SIMGPU_END_C \
  }                    \
  _Pragma("GCC visibility pop")
#else
#define __SIMGPU_OR(value)
#define __SIMGPU_ENUM(name)             \
  __extension__ typedef enum name name; \
  enum name
#define __SIMGPU_STRUCT(name) \
  typedef struct name name;   \
  struct name
#define __SIMGPU_BEGIN_C _Pragma("GCC visibility push(default)")
#define __SIMGPU_END_C _Pragma("GCC visibility pop")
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
// lib/compiler/nvcc_dialect.cpp puts these into the declarations that it mends.
#define __shared_1 static __shared_2
#define __shared_2 __SIMGPU_CUDA_ATTRIBUTE(device, section("simgpu_shared"))
#define __ALGN_ _Alignas
#define __SIMGPU_SHARED(name)                                                                    \
  auto& name = *[] __device__() {                                                                \
    __shared__ __align__(alignof(__simgpu_type_##name)) char name[sizeof(__simgpu_type_##name)]; \
    return reinterpret_cast<__simgpu_type_##name*>(name);                                        \
  }()
#define __launch_bounds__(...) __SIMGPU_CUDA_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#ifdef __SIMGPU_CC__
#define __managed__ __SIMGPU_CUDA_ATTRIBUTE(device, section("simgpu_managed"))
#else
#define __managed__ __device__
#endif
#ifdef __CUDA_ARCH__
#define __cluster_dims__(...) __attribute__((annotate("simgpu-cluster", ##__VA_ARGS__)))
#else
#define __cluster_dims__(...)
#endif
#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __device_builtin__
#define __cudart_builtin__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define __SIMGPU_DEVICE __device__ __forceinline__
#ifdef __cplusplus
#define __SIMGPU_BOTH __host__ __device__ __forceinline__
#else
#define __SIMGPU_BOTH static __inline__
#endif
