#include <algorithm>

#include "dropin/cuda/runtime/device.hpp"

namespace simgpu::cudart {
namespace {

int as_int(std::size_t value) { return static_cast<int>(std::min<std::size_t>(value, INT_MAX)); }

cudaDeviceProp describe(const DeviceProperties& profile) {
  cudaDeviceProp is{};
  profile.name.copy(is.name, sizeof is.name - 1);
  const unsigned architecture = profile.architecture.empty() ? 90 : architecture_number(profile.architecture);
  is.major = as_int(architecture / 10);
  is.minor = as_int(architecture % 10);
  is.multiProcessorCount = as_int(profile.compute_units);
  is.totalGlobalMem = profile.global_memory_bytes;
  is.totalConstMem = profile.constant_memory_bytes;
  is.sharedMemPerBlock = profile.local_memory_bytes;
  is.sharedMemPerBlockOptin = profile.shared_memory_bytes;
  is.reservedSharedMemPerBlock = 1024;
  is.sharedMemPerMultiprocessor = profile.shared_memory_bytes + is.reservedSharedMemPerBlock;
  is.maxThreadsPerBlock = as_int(profile.max_group_size);
  std::ranges::transform(profile.max_group_shape, is.maxThreadsDim, as_int);
  std::ranges::transform(profile.max_grid_shape, is.maxGridSize, as_int);
  is.maxThreadsPerMultiProcessor = as_int(profile.resident_items_per_unit);
  is.maxBlocksPerMultiProcessor = as_int(profile.resident_groups_per_unit);

  is.warpSize = 32;
  is.regsPerBlock = is.regsPerMultiprocessor = 65536;
  is.memPitch = INT_MAX;
  is.textureAlignment = pitch_alignment;
  is.texturePitchAlignment = 32;
  is.clockRate = 1'980'000;
  is.memoryClockRate = 2'619'000;
  is.memoryBusWidth = 5120;
  is.l2CacheSize = 50 << 20;
  is.persistingL2CacheMaxSize = is.l2CacheSize / 8 * 5;
  is.accessPolicyMaxWindowSize = 128 << 20;
  is.surfaceAlignment = pitch_alignment;
  const auto set = [](std::span<int> sizes, std::initializer_list<int> values) {
    std::ranges::copy(values, sizes.begin());
  };
  is.maxTexture1D = 131072;
  is.maxSurface1D = 32768;
  for (const std::span sizes : {std::span(is.maxTexture2D), std::span(is.maxSurface2D)}) set(sizes, {131072, 65536});
  for (const std::span sizes : {std::span(is.maxTexture3D), std::span(is.maxSurface3D)})
    set(sizes, {16384, 16384, 16384});
  for (const std::span sizes : {std::span(is.maxTexture1DLayered), std::span(is.maxSurface1DLayered)})
    set(sizes, {32768, 2048});
  for (const std::span sizes : {std::span(is.maxTexture2DLayered), std::span(is.maxSurface2DLayered)})
    set(sizes, {32768, 32768, 2048});
  set(is.maxTexture2DLinear, {131072, 65000, 2097120});
  set(is.maxTexture2DGather, {32768, 32768});
  is.cooperativeLaunch = simulation().is_simulated() ? 1 : 0;
  is.clusterLaunch = is.major >= 9 ? is.cooperativeLaunch : 0;
  is.asyncEngineCount = is.singleToDoublePrecisionPerfRatio = 2;
  for (int* has : {&is.deviceOverlap, &is.canMapHostMemory, &is.concurrentKernels, &is.unifiedAddressing,
                   &is.managedMemory, &is.concurrentManagedAccess, &is.streamPrioritiesSupported,
                   &is.globalL1CacheSupported, &is.localL1CacheSupported, &is.computePreemptionSupported,
                   &is.canUseHostPointerForRegisteredMem, &is.hostRegisterSupported, &is.memoryPoolsSupported})
    *has = 1;
  return is;
}

int attribute_of(const cudaDeviceProp& is, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return is.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return is.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return is.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return is.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return is.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return is.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return is.maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return as_int(is.sharedMemPerBlock);
    case cudaDevAttrTotalConstantMemory: return as_int(is.totalConstMem);
    case cudaDevAttrWarpSize: return is.warpSize;
    case cudaDevAttrMaxPitch: return as_int(is.memPitch);
    case cudaDevAttrMaxRegistersPerBlock: return is.regsPerBlock;
    case cudaDevAttrClockRate: return is.clockRate;
    case cudaDevAttrTextureAlignment: return as_int(is.textureAlignment);
    case cudaDevAttrGpuOverlap: return is.deviceOverlap;
    case cudaDevAttrMultiProcessorCount: return is.multiProcessorCount;
    case cudaDevAttrKernelExecTimeout: return is.kernelExecTimeoutEnabled;
    case cudaDevAttrIntegrated: return is.integrated;
    case cudaDevAttrCanMapHostMemory: return is.canMapHostMemory;
    case cudaDevAttrComputeMode: return is.computeMode;
    case cudaDevAttrConcurrentKernels: return is.concurrentKernels;
    case cudaDevAttrEccEnabled: return is.ECCEnabled;
    case cudaDevAttrPciBusId: return is.pciBusID;
    case cudaDevAttrPciDeviceId: return is.pciDeviceID;
    case cudaDevAttrTccDriver: return is.tccDriver;
    case cudaDevAttrMemoryClockRate: return is.memoryClockRate;
    case cudaDevAttrGlobalMemoryBusWidth: return is.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return is.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return is.maxThreadsPerMultiProcessor;
    case cudaDevAttrAsyncEngineCount: return is.asyncEngineCount;
    case cudaDevAttrUnifiedAddressing: return is.unifiedAddressing;
    case cudaDevAttrPciDomainId: return is.pciDomainID;
    case cudaDevAttrTexturePitchAlignment: return as_int(is.texturePitchAlignment);
    case cudaDevAttrComputeCapabilityMajor: return is.major;
    case cudaDevAttrComputeCapabilityMinor: return is.minor;
    case cudaDevAttrStreamPrioritiesSupported: return is.streamPrioritiesSupported;
    case cudaDevAttrGlobalL1CacheSupported: return is.globalL1CacheSupported;
    case cudaDevAttrLocalL1CacheSupported: return is.localL1CacheSupported;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return as_int(is.sharedMemPerMultiprocessor);
    case cudaDevAttrMaxRegistersPerMultiprocessor: return is.regsPerMultiprocessor;
    case cudaDevAttrManagedMemory: return is.managedMemory;
    case cudaDevAttrIsMultiGpuBoard: return is.isMultiGpuBoard;
    case cudaDevAttrHostNativeAtomicSupported: return is.hostNativeAtomicSupported;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return is.singleToDoublePrecisionPerfRatio;
    case cudaDevAttrPageableMemoryAccess: return is.pageableMemoryAccess;
    case cudaDevAttrConcurrentManagedAccess: return is.concurrentManagedAccess;
    case cudaDevAttrComputePreemptionSupported: return is.computePreemptionSupported;
    case cudaDevAttrCanUseHostPointerForRegisteredMem: return is.canUseHostPointerForRegisteredMem;
    case cudaDevAttrCooperativeLaunch: return is.cooperativeLaunch;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return as_int(is.sharedMemPerBlockOptin);
    case cudaDevAttrHostRegisterSupported: return is.hostRegisterSupported;
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables: return is.pageableMemoryAccessUsesHostPageTables;
    case cudaDevAttrDirectManagedMemAccessFromHost: return is.directManagedMemAccessFromHost;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return is.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxPersistingL2CacheSize: return is.persistingL2CacheMaxSize;
    case cudaDevAttrReservedSharedMemoryPerBlock: return as_int(is.reservedSharedMemPerBlock);
    case cudaDevAttrMemoryPoolsSupported: return is.memoryPoolsSupported;
    case cudaDevAttrClusterLaunch: return is.clusterLaunch;
    case cudaDevAttrMaxTexture1DWidth: return is.maxTexture1D;
    case cudaDevAttrMaxTexture2DWidth: return is.maxTexture2D[0];
    case cudaDevAttrMaxTexture2DHeight: return is.maxTexture2D[1];
    case cudaDevAttrMaxTexture3DWidth: return is.maxTexture3D[0];
    case cudaDevAttrMaxTexture3DHeight: return is.maxTexture3D[1];
    case cudaDevAttrMaxTexture3DDepth: return is.maxTexture3D[2];
    case cudaDevAttrMaxTexture2DLayeredWidth: return is.maxTexture2DLayered[0];
    case cudaDevAttrMaxTexture2DLayeredHeight: return is.maxTexture2DLayered[1];
    case cudaDevAttrMaxTexture2DLayeredLayers: return is.maxTexture2DLayered[2];
    case cudaDevAttrSurfaceAlignment: return as_int(is.surfaceAlignment);
    case cudaDevAttrMaxTexture1DLinearWidth: return most_linear_texels;
    case cudaDevAttrMultiGpuBoardGroupID: return is.multiGpuBoardGroupID;
    case cudaDevAttrMaxAccessPolicyWindowSize: return is.accessPolicyMaxWindowSize;
    case cudaDevAttrHostRegisterReadOnlySupported: return is.hostRegisterReadOnlySupported;
    case cudaDevAttrMemoryPoolSupportedHandleTypes: return as_int(is.memoryPoolSupportedHandleTypes);
  }
  constexpr int layered_width = 42, layers = 43, end_of_cuda_13 = 148;
  const int number = attribute;
  if (number == layered_width || number == layers) return is.maxTexture1DLayered[number - layered_width];
  // The rest tell of features that the simulator does not have.
  if (number > 0 && number < end_of_cuda_13) return 0;
  refuse(cudaErrorInvalidValue, "{} is no attribute that the simulator knows", static_cast<int>(attribute));
}

}  // namespace

const cudaDeviceProp& device_properties() {
  static const cudaDeviceProp properties = describe(limits());
  return properties;
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api(
      [&] {
        check_device(device);
        out(properties) = device_properties();
      },
      AfterCrash::works);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api(
      [&] {
        check_device(device);
        out(value) = attribute_of(device_properties(), attribute);
      },
      AfterCrash::works);
}
