// Three functions have other parameters in an object of format 1 than in CUDA 13. Our headers now give them other
// symbols, so a plain name is called from such an object or from one that was built with NVIDIA's headers. The caller's
// program or library tells which.
#include <cstring>

#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/per_thread_call.hpp"

namespace simgpu::cudart {
namespace {

template <class... Fields>
void pack(void* target, const Fields&... fields) {
  auto* next = static_cast<char*>(target);
  ((std::memcpy(next, &fields, sizeof fields), next += sizeof fields), ...);
}

void write_in_format_1(const cudaDeviceProp& is, void* target) {
  pack(target, is.name, is.uuid, is.totalGlobalMem, is.totalConstMem, is.sharedMemPerBlock, is.sharedMemPerBlockOptin,
       is.sharedMemPerMultiprocessor, is.reservedSharedMemPerBlock, is.memPitch, is.textureAlignment,
       is.texturePitchAlignment, is.maxThreadsDim, is.maxGridSize, is.maxThreadsPerBlock, is.warpSize, is.regsPerBlock,
       is.clockRate, is.deviceOverlap, is.multiProcessorCount, is.kernelExecTimeoutEnabled, is.integrated,
       is.canMapHostMemory, is.computeMode, is.concurrentKernels, is.ECCEnabled, is.pciBusID, is.pciDeviceID,
       is.tccDriver, is.memoryClockRate, is.memoryBusWidth, is.l2CacheSize, is.maxThreadsPerMultiProcessor,
       is.asyncEngineCount, is.unifiedAddressing, is.pciDomainID, is.major, is.minor, is.streamPrioritiesSupported,
       is.globalL1CacheSupported, is.localL1CacheSupported, is.regsPerMultiprocessor, is.managedMemory,
       is.isMultiGpuBoard, is.hostNativeAtomicSupported, is.singleToDoublePrecisionPerfRatio, is.pageableMemoryAccess,
       is.concurrentManagedAccess, is.computePreemptionSupported, is.canUseHostPointerForRegisteredMem,
       is.cooperativeLaunch, is.hostRegisterSupported, is.pageableMemoryAccessUsesHostPageTables,
       is.directManagedMemAccessFromHost, is.maxBlocksPerMultiProcessor, is.persistingL2CacheMaxSize,
       is.memoryPoolsSupported, is.clusterLaunch, is.maxTexture1D, is.maxTexture2D, is.maxTexture3D);
}

/// Format 1 has a device's number where CUDA 13 has a location, and so in the register of the location's type.
cudaMemLocation location_in_format_1(cudaMemLocation passed) {
  const int device = passed.type;
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMGPU_AS(symbol, name, parameters)                \
  SIMGPU_API cudaError_t name parameters __asm__(#symbol); \
  cudaError_t name parameters
// NOLINTEND(bugprone-macro-parentheses)

SIMGPU_AS(cudaGetDeviceProperties, plain_properties, (cudaDeviceProp * properties, int device)) {
  if (properties == nullptr || !has_format_1(__builtin_return_address(0)))
    return cudaGetDeviceProperties(properties, device);
  cudaDeviceProp whole{};
  const cudaError_t code = cudaGetDeviceProperties(&whole, device);
  if (code == cudaSuccess) write_in_format_1(whole, properties);
  return code;
}

SIMGPU_AS(cudaMemAdvise, plain_advice,
          (const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation place)) {
  return cudaMemAdvise(pointer, size, advice,
                       has_format_1(__builtin_return_address(0)) ? location_in_format_1(place) : place);
}

// Format 1 has the stream where CUDA 13 has the flags.
SIMGPU_AS(cudaMemPrefetchAsync, plain_prefetch,
          (const void* pointer, size_t size, cudaMemLocation to, cudaStream_t fourth, cudaStream_t fifth)) {
  const bool is_old = has_format_1(__builtin_return_address(0));
  return cudaMemPrefetchAsync(pointer, size, is_old ? location_in_format_1(to) : to, 0, is_old ? fourth : fifth);
}

SIMGPU_AS(cudaMemPrefetchAsync_ptsz, per_thread_prefetch,
          (const void* pointer, size_t size, cudaMemLocation to, unsigned flags, cudaStream_t stream)) {
  const PerThreadCall scope;
  return cudaMemPrefetchAsync(pointer, size, to, flags, stream);
}

#undef SIMGPU_AS

}  // namespace simgpu::cudart
