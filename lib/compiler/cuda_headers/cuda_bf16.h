// CUDA's bfloat16 types and functions.
#pragma once

#include <cuda_fp16.h>

#define __CUDA_BF16_TYPES_EXIST__

#define __SIMGPU_ONE __nv_bfloat16
#define __SIMGPU_TWO __nv_bfloat162
#define __SIMGPU_RAW __nv_bfloat16_raw
#define __SIMGPU_RAW2 __nv_bfloat162_raw
#define __SIMGPU_EXPONENT_BITS 8
#define __SIMGPU_NAME(before, after) before##bfloat16##after
#define __SIMGPU_PLURAL(before, after) before##halves##after##bfloat162
#define __SIMGPU_BROADCAST __bfloat162bfloat162
#define __SIMGPU_OTHER __half
#include <simgpu/narrow_float.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
