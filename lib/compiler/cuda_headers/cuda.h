// CUDA's driver API, in C.
#pragma once

// Build systems read this line.
#define CUDA_VERSION 13000

// Programs test this to learn whether the driver is declared.
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#include <simgpu/driver_types.h>

#define __SIMGPU_FUNCTION(name, version, parameters) CUresult name parameters __asm__(#name #version);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __SIMGPU_STREAM_FUNCTION(name, version, stream, parameters) \
  CUresult name parameters __asm__(#name #version #stream);
#else
#define __SIMGPU_STREAM_FUNCTION(name, version, stream, parameters) __SIMGPU_FUNCTION(name, version, parameters)
#endif

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
#include <simgpu/driver_api.h>
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#undef __SIMGPU_FUNCTION
#undef __SIMGPU_STREAM_FUNCTION

#define cuGraphInstantiate cuGraphInstantiateWithFlags
