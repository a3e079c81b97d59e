// Functions that libraries such as PyCUDA are linked with and seldom call. A call makes the run prove nothing.
#include "dropin/cuda/driver/call.hpp"

#define SIMGPU_ABSENT(name)                                                    \
  extern "C" SIMGPU_API CUresult name() {                                      \
    simgpu::dropin::Simulation::problem("the simulator does not have " #name); \
    return CUDA_ERROR_NOT_SUPPORTED;                                           \
  }

// clang-format off
SIMGPU_ABSENT(cuArray3DGetDescriptor_v2) SIMGPU_ABSENT(cuArrayGetDescriptor_v2) SIMGPU_ABSENT(cuCtxAttach)
SIMGPU_ABSENT(cuCtxGetSharedMemConfig) SIMGPU_ABSENT(cuCtxSetSharedMemConfig) SIMGPU_ABSENT(cuDeviceGetByPCIBusId)
SIMGPU_ABSENT(cuFuncSetBlockShape) SIMGPU_ABSENT(cuFuncSetSharedMemConfig) SIMGPU_ABSENT(cuFuncSetSharedSize)
SIMGPU_ABSENT(cuIpcCloseMemHandle) SIMGPU_ABSENT(cuIpcGetEventHandle) SIMGPU_ABSENT(cuIpcGetMemHandle)
SIMGPU_ABSENT(cuIpcOpenEventHandle) SIMGPU_ABSENT(cuIpcOpenMemHandle_v2) SIMGPU_ABSENT(cuLaunch)
SIMGPU_ABSENT(cuLaunchGrid) SIMGPU_ABSENT(cuLaunchGridAsync) SIMGPU_ABSENT(cuMemAddressFree)
SIMGPU_ABSENT(cuMemAddressReserve) SIMGPU_ABSENT(cuMemCreate) SIMGPU_ABSENT(cuMemGetAllocationGranularity)
SIMGPU_ABSENT(cuMemMap) SIMGPU_ABSENT(cuMemRelease) SIMGPU_ABSENT(cuMemSetAccess) SIMGPU_ABSENT(cuMemUnmap)
SIMGPU_ABSENT(cuMemcpy3DPeer) SIMGPU_ABSENT(cuMemcpy3DPeerAsync) SIMGPU_ABSENT(cuMemcpyAtoA_v2)
SIMGPU_ABSENT(cuMemcpyAtoD_v2) SIMGPU_ABSENT(cuMemcpyAtoH_v2) SIMGPU_ABSENT(cuMemcpyDtoA_v2)
SIMGPU_ABSENT(cuMemcpyHtoA_v2) SIMGPU_ABSENT(cuMemcpyPeer) SIMGPU_ABSENT(cuMemcpyPeerAsync)
SIMGPU_ABSENT(cuModuleGetSurfRef) SIMGPU_ABSENT(cuModuleGetTexRef) SIMGPU_ABSENT(cuParamSetSize)
SIMGPU_ABSENT(cuParamSetTexRef) SIMGPU_ABSENT(cuParamSetf) SIMGPU_ABSENT(cuParamSeti) SIMGPU_ABSENT(cuParamSetv)
SIMGPU_ABSENT(cuProfilerInitialize) SIMGPU_ABSENT(cuSurfRefGetArray) SIMGPU_ABSENT(cuSurfRefSetArray)
SIMGPU_ABSENT(cuTensorMapEncodeIm2col) SIMGPU_ABSENT(cuTensorMapEncodeTiled) SIMGPU_ABSENT(cuTexRefCreate)
SIMGPU_ABSENT(cuTexRefDestroy) SIMGPU_ABSENT(cuTexRefGetAddressMode) SIMGPU_ABSENT(cuTexRefGetAddress_v2)
SIMGPU_ABSENT(cuTexRefGetArray) SIMGPU_ABSENT(cuTexRefGetFilterMode) SIMGPU_ABSENT(cuTexRefGetFlags)
SIMGPU_ABSENT(cuTexRefGetFormat) SIMGPU_ABSENT(cuTexRefSetAddress2D_v3) SIMGPU_ABSENT(cuTexRefSetAddressMode)
SIMGPU_ABSENT(cuTexRefSetAddress_v2) SIMGPU_ABSENT(cuTexRefSetArray) SIMGPU_ABSENT(cuTexRefSetFilterMode)
SIMGPU_ABSENT(cuTexRefSetFlags) SIMGPU_ABSENT(cuTexRefSetFormat) SIMGPU_ABSENT(curandGetDirectionVectors32)
SIMGPU_ABSENT(curandGetDirectionVectors64) SIMGPU_ABSENT(curandGetScrambleConstants32)
SIMGPU_ABSENT(curandGetScrambleConstants64)
    // clang-format on
