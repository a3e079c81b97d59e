// CUDA's runtime API, in C. `simgpu cc` links its definitions; in a kernel's file it only lets the host code parse.
#pragma once

// Build systems read this line.
#define CUDART_VERSION 13000

// Programs test these to learn whether the runtime is declared.
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

// There is no cuda_fp6.h here, and CCCL must not take that of a toolkit among the system's headers.
#ifndef CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_NVFP6_SUPPORT
#endif
// NVTX does nothing here, and has too little of its C++ for CUB.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#include <limits.h>
#include <stddef.h>
#include <stdlib.h>

#include <simgpu/qualifiers.h>
#include <simgpu/vector_types.h>

#include <simgpu/runtime_types.h>

#include <simgpu/runtime_api.h>

#include <library_types.h>
#include <simgpu/graph_api.h>
#include <simgpu/launch_api.h>
#include <simgpu/texture_api.h>

#ifdef __cplusplus
#include <simgpu/runtime_absent.h>
#include <simgpu/runtime_overloads.h>
#endif
