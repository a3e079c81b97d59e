// nvJitLink's interface to simgpu's own linker, which takes and gives PTX.
#pragma once

#include <stdint.h>
#include <stdlib.h>

// clang-format off
typedef enum {
  NVJITLINK_SUCCESS, NVJITLINK_ERROR_UNRECOGNIZED_OPTION, NVJITLINK_ERROR_MISSING_ARCH, NVJITLINK_ERROR_INVALID_INPUT,
  NVJITLINK_ERROR_PTX_COMPILE, NVJITLINK_ERROR_NVVM_COMPILE, NVJITLINK_ERROR_INTERNAL, NVJITLINK_ERROR_THREADPOOL,
  NVJITLINK_ERROR_UNRECOGNIZED_INPUT, NVJITLINK_ERROR_FINALIZE, NVJITLINK_ERROR_NULL_INPUT
} nvJitLinkResult;
typedef enum {
  NVJITLINK_INPUT_NONE, NVJITLINK_INPUT_CUBIN, NVJITLINK_INPUT_PTX, NVJITLINK_INPUT_LTOIR, NVJITLINK_INPUT_FATBIN,
  NVJITLINK_INPUT_OBJECT, NVJITLINK_INPUT_LIBRARY, NVJITLINK_INPUT_INDEX, NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;
// clang-format on

typedef struct nvJitLink* nvJitLinkHandle;

// The symbols are simgpu's own, since a process under `simgpu check` may have NVIDIA's library too.
#define __SIMGPU_LINKER(name, parameters) nvJitLinkResult name parameters __asm__("simgpu_" #name);

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
// clang-format off
__SIMGPU_LINKER(nvJitLinkVersion, (unsigned* major, unsigned* minor))
__SIMGPU_LINKER(nvJitLinkCreate, (nvJitLinkHandle* link, uint32_t count, const char** options))
__SIMGPU_LINKER(nvJitLinkDestroy, (nvJitLinkHandle* link))
__SIMGPU_LINKER(nvJitLinkAddData, (nvJitLinkHandle link, nvJitLinkInputType type, const void* data, size_t size,
                                   const char* name))
__SIMGPU_LINKER(nvJitLinkAddFile, (nvJitLinkHandle link, nvJitLinkInputType type, const char* file))
__SIMGPU_LINKER(nvJitLinkComplete, (nvJitLinkHandle link))
__SIMGPU_LINKER(nvJitLinkGetLinkedCubinSize, (nvJitLinkHandle link, size_t* size))
__SIMGPU_LINKER(nvJitLinkGetLinkedCubin, (nvJitLinkHandle link, void* code))
__SIMGPU_LINKER(nvJitLinkGetLinkedPtxSize, (nvJitLinkHandle link, size_t* size))
__SIMGPU_LINKER(nvJitLinkGetLinkedPtx, (nvJitLinkHandle link, char* ptx))
__SIMGPU_LINKER(nvJitLinkGetErrorLogSize, (nvJitLinkHandle link, size_t* size))
__SIMGPU_LINKER(nvJitLinkGetErrorLog, (nvJitLinkHandle link, char* log))
__SIMGPU_LINKER(nvJitLinkGetInfoLogSize, (nvJitLinkHandle link, size_t* size))
__SIMGPU_LINKER(nvJitLinkGetInfoLog, (nvJitLinkHandle link, char* log))
// clang-format on
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#undef __SIMGPU_LINKER
