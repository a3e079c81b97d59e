#include <algorithm>
#include <array>
#include <utility>

#include "dropin/cuda/objects/api.hpp"

namespace simgpu::cudart {
namespace {

struct ErrorWords {
  cudaError_t code;
  const char *name, *text;
};

// Programs print and compare these texts, so they are those of NVIDIA's runtime.
#define NAMED(code) code, #code
constexpr std::array error_words{
    ErrorWords{NAMED(cudaSuccess), "no error"},
    ErrorWords{NAMED(cudaErrorInvalidValue), "invalid argument"},
    ErrorWords{NAMED(cudaErrorMemoryAllocation), "out of memory"},
    ErrorWords{NAMED(cudaErrorInitializationError), "initialization error"},
    ErrorWords{NAMED(cudaErrorCudartUnloading), "driver shutting down"},
    ErrorWords{NAMED(cudaErrorInvalidConfiguration), "invalid configuration argument"},
    ErrorWords{NAMED(cudaErrorInvalidPitchValue), "invalid pitch argument"},
    ErrorWords{NAMED(cudaErrorInvalidSymbol), "invalid device symbol"},
    ErrorWords{NAMED(cudaErrorInvalidHostPointer), "invalid host pointer"},
    ErrorWords{NAMED(cudaErrorInvalidDevicePointer), "invalid device pointer"},
    ErrorWords{NAMED(cudaErrorInvalidMemcpyDirection), "invalid copy direction for memcpy"},
    ErrorWords{NAMED(cudaErrorInsufficientDriver), "CUDA driver version is insufficient for CUDA runtime version"},
    ErrorWords{NAMED(cudaErrorDevicesUnavailable), "CUDA-capable device(s) is/are busy or unavailable"},
    ErrorWords{NAMED(cudaErrorMissingConfiguration), "__global__ function call is not configured"},
    ErrorWords{NAMED(cudaErrorInvalidDeviceFunction), "invalid device function"},
    ErrorWords{NAMED(cudaErrorNoDevice), "no CUDA-capable device is detected"},
    ErrorWords{NAMED(cudaErrorInvalidDevice), "invalid device ordinal"},
    ErrorWords{NAMED(cudaErrorInvalidKernelImage), "device kernel image is invalid"},
    ErrorWords{NAMED(cudaErrorNoKernelImageForDevice), "no kernel image is available for execution on the device"},
    ErrorWords{NAMED(cudaErrorECCUncorrectable), "uncorrectable ECC error encountered"},
    ErrorWords{NAMED(cudaErrorUnsupportedLimit), "limit is not supported on this architecture"},
    ErrorWords{NAMED(cudaErrorPeerAccessUnsupported), "peer access is not supported between these two devices"},
    ErrorWords{NAMED(cudaErrorInvalidPtx), "a PTX JIT compilation failed"},
    ErrorWords{NAMED(cudaErrorInvalidResourceHandle), "invalid resource handle"},
    ErrorWords{NAMED(cudaErrorSymbolNotFound), "named symbol not found"},
    ErrorWords{NAMED(cudaErrorNotReady), "device not ready"},
    ErrorWords{NAMED(cudaErrorIllegalAddress), "an illegal memory access was encountered"},
    ErrorWords{NAMED(cudaErrorLaunchOutOfResources), "too many resources requested for launch"},
    ErrorWords{NAMED(cudaErrorLaunchTimeout), "the launch timed out and was terminated"},
    ErrorWords{NAMED(cudaErrorPeerAccessAlreadyEnabled), "peer access is already enabled"},
    ErrorWords{NAMED(cudaErrorPeerAccessNotEnabled), "peer access has not been enabled"},
    ErrorWords{NAMED(cudaErrorSetOnActiveProcess), "cannot set while device is active in this process"},
    ErrorWords{NAMED(cudaErrorContextIsDestroyed), "context is destroyed"},
    ErrorWords{NAMED(cudaErrorAssert), "device-side assert triggered"},
    ErrorWords{NAMED(cudaErrorHostMemoryAlreadyRegistered),
               "part or all of the requested memory range is already mapped"},
    ErrorWords{NAMED(cudaErrorHostMemoryNotRegistered), "pointer does not correspond to a registered memory region"},
    ErrorWords{NAMED(cudaErrorHardwareStackError), "hardware stack error"},
    ErrorWords{NAMED(cudaErrorIllegalInstruction), "an illegal instruction was encountered"},
    ErrorWords{NAMED(cudaErrorMisalignedAddress), "misaligned address"},
    ErrorWords{NAMED(cudaErrorInvalidAddressSpace), "operation not supported on global/shared address space"},
    ErrorWords{NAMED(cudaErrorInvalidPc), "invalid program counter"},
    ErrorWords{NAMED(cudaErrorLaunchFailure), "unspecified launch failure"},
    ErrorWords{NAMED(cudaErrorCooperativeLaunchTooLarge), "too many blocks in cooperative launch"},
    ErrorWords{NAMED(cudaErrorNotPermitted), "operation not permitted"},
    ErrorWords{NAMED(cudaErrorNotSupported), "operation not supported"},
    ErrorWords{NAMED(cudaErrorInvalidTexture), "invalid texture reference"},
    ErrorWords{NAMED(cudaErrorInvalidChannelDescriptor), "invalid channel descriptor"},
    ErrorWords{NAMED(cudaErrorInvalidFilterSetting), "linear filtering not supported for non-float type"},
    ErrorWords{NAMED(cudaErrorInvalidNormSetting), "read as normalized float not supported for data type"},
    ErrorWords{NAMED(cudaErrorStubLibrary), "CUDA driver is a stub library"},
    ErrorWords{NAMED(cudaErrorIllegalState), "the operation cannot be performed in the present state"},
    ErrorWords{NAMED(cudaErrorStreamCaptureUnsupported), "operation not permitted when stream is capturing"},
    ErrorWords{NAMED(cudaErrorStreamCaptureInvalidated), "operation failed due to a previous error during capture"},
    ErrorWords{NAMED(cudaErrorStreamCaptureMerge), "operation would result in a merge of separate capture sequences"},
    ErrorWords{NAMED(cudaErrorStreamCaptureUnmatched), "capture was not ended in the same stream as it began"},
    ErrorWords{NAMED(cudaErrorStreamCaptureUnjoined), "capturing stream has unjoined work"},
    ErrorWords{NAMED(cudaErrorStreamCaptureIsolation), "dependency created on uncaptured work in another stream"},
    ErrorWords{NAMED(cudaErrorStreamCaptureImplicit),
               "operation would make the legacy stream depend on a capturing blocking stream"},
    ErrorWords{NAMED(cudaErrorCapturedEvent),
               "operation not permitted on an event last recorded in a capturing stream"},
    ErrorWords{NAMED(cudaErrorStreamCaptureWrongThread),
               "attempt to terminate a thread-local capture sequence from another thread"},
    ErrorWords{NAMED(cudaErrorTimeout), "wait operation timed out"},
    ErrorWords{NAMED(cudaErrorGraphExecUpdateFailure),
               "the graph update was not performed because it included changes which violated constraints specific to "
               "instantiated graph update"},
    ErrorWords{NAMED(cudaErrorDeviceUninitialized), "invalid device context"},
    ErrorWords{NAMED(cudaErrorUnknown), "unknown error"},
};
#undef NAMED

ErrorWords words_of(cudaError_t code) {
  const auto* found = std::ranges::find(error_words, code, &ErrorWords::code);
  return found != error_words.end() ? *found : ErrorWords{code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

const char* cudaGetErrorName(cudaError_t error) { return words_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return words_of(error).text; }

cudaError_t cudaPeekAtLastError() { return fetch_last_error(); }

cudaError_t cudaGetLastError() { return std::exchange(fetch_last_error(), cudaSuccess); }
