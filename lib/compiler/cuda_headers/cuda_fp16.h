// CUDA's half precision types and functions.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

#define __CUDA_FP16_TYPES_EXIST__

#define __SIMGPU_ONE __half
#define __SIMGPU_TWO __half2
#define __SIMGPU_RAW __half_raw
#define __SIMGPU_RAW2 __half2_raw
#define __SIMGPU_EXPONENT_BITS 5
#define __SIMGPU_NAME(before, after) before##half##after
#define __SIMGPU_PLURAL(before, after) before##halves##after##half2
#define __SIMGPU_BROADCAST __half2half2
#include <simgpu/narrow_float.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
