// What every CUDA source sees before its first line.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

#include <cuda.h>
#include <simgpu/qualifiers.h>

// The order matters: the device's overloads must be declared before the host's standard library makes its own.
#include <__clang_cuda_math_forward_declares.h>

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <simgpu/vector_types.h>

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>

// With fast math, nvcc replaces more functions with their intrinsics than Clang does.
#ifdef __USE_FAST_MATH__
#define __nv_expf __nv_fast_expf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#define __nv_tanf __nv_fast_tanf
#endif
#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>

#include <__clang_cuda_complex_builtins.h>
#include <cuda_runtime.h>
#include <simgpu/atomics.h>
#include <simgpu/intrinsics.h>
#include <simgpu/overloads.h>
#include <simgpu/warp.h>

#include <simgpu/clusters.h>
#include <simgpu/textures.h>

extern "C" {
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* values);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* block) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                             size_t character_size);

static __SIMGPU_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                          const char* function) {
  __assertfail(condition, file, line, function, 1);
}
}

namespace std {
using ::free;
using ::malloc;
}  // namespace std

#include <simgpu/device_runtime.h>

#define __SIMGPU_CONVERSIONS(Builtin)                                  \
  __SIMGPU_DEVICE Builtin::operator dim3() const { return {x, y, z}; } \
  __SIMGPU_DEVICE Builtin::operator uint3() const { return {x, y, z}; }
__SIMGPU_CONVERSIONS(__cuda_builtin_threadIdx_t)
__SIMGPU_CONVERSIONS(__cuda_builtin_blockIdx_t)
__SIMGPU_CONVERSIONS(__cuda_builtin_blockDim_t)
__SIMGPU_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef __SIMGPU_CONVERSIONS

// nvcc's own headers bring these in, and programs count on it.
#include <new>
#include <utility>
