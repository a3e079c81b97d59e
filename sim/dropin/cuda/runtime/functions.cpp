// Kernels' attributes and occupancy.
#include <algorithm>
#include <cstring>

#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::cudart {
namespace {

/// For a kernel that NVIDIA's assembler has not seen. It never limits occupancy.
constexpr std::size_t usual_registers = 32;
constexpr std::size_t shared_granule = 128, warp_threads = 32;

/// How many threads a multiprocessor has registers for. Each quarter of it gives them to whole warps, eight at a time.
std::size_t threads_with_registers(const Function& function) {
  constexpr std::size_t quarters = 4, register_granule = 8;
  if (function.registers == 0) return SIZE_MAX;
  const std::size_t for_a_warp = warp_threads * round_up(function.registers, register_granule);
  return device_properties().regsPerMultiprocessor / quarters / for_a_warp * quarters * warp_threads;
}

}  // namespace

std::size_t most_threads(const Function& function) {
  const std::size_t bound = function.state.signature.max_group_size;
  return std::min({bound != 0 ? bound : SIZE_MAX, limits().max_group_size, threads_with_registers(function)});
}

std::size_t resident_blocks(const Function& function, std::size_t threads, std::size_t dynamic_shared) {
  if (threads > limits().max_group_size || dynamic_shared > function.max_dynamic_shared) return 0;
  const cudaDeviceProp& device = device_properties();
  const std::size_t shared = round_up(
      function.state.backend->static_local_bytes() + dynamic_shared + device.reservedSharedMemPerBlock, shared_granule);
  return std::min(
      {limits().resident_groups_per_unit,
       std::min(limits().resident_items_per_unit, threads_with_registers(function)) / round_up(threads, warp_threads),
       device.sharedMemPerMultiprocessor / shared});
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  return api([&] {
    signature_of(kernel);
    out(handle) = static_cast<cudaKernel_t>(const_cast<void*>(kernel));
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return cudaGetKernel(reinterpret_cast<cudaKernel_t*>(function), kernel);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api([&] {
    cudaFuncAttributes& is = out(attributes);
    std::memset(&is, 0, offsetof(cudaFuncAttributes, reserved));  // in an object of format 1, it is shorter
    const Function& function = function_of(kernel);
    is.sharedSizeBytes = function.state.backend->static_local_bytes();
    is.localSizeBytes = function.state.backend->private_bytes();
    is.maxThreadsPerBlock = static_cast<int>(most_threads(function));
    is.numRegs = static_cast<int>(function.registers != 0 ? function.registers : usual_registers);
    is.binaryVersion = 10 * device_properties().major + device_properties().minor;
    is.ptxVersion = function.architecture != 0 ? function.architecture : is.binaryVersion;
    is.maxDynamicSharedSizeBytes = static_cast<int>(function.max_dynamic_shared);
    is.preferredShmemCarveout = function.carveout;
    std::tie(is.requiredClusterWidth, is.requiredClusterHeight, is.requiredClusterDepth) =
        std::tuple_cat(function.state.signature.required_cluster);
    is.nonPortableClusterSizeAllowed = function.most_blocks_in_a_cluster > simgpu::portable_blocks_in_a_cluster ? 1 : 0;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api([&] {
    Function& function = function_of(kernel);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
              "the carve-out is no percentage");
      function.carveout = value;
      return;
    }
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
      function.most_blocks_in_a_cluster =
          value != 0 ? simgpu::most_blocks_in_a_cluster : simgpu::portable_blocks_in_a_cluster;
      return;
    }
    if (attribute == cudaFuncAttributeClusterSchedulingPolicyPreference) return;
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, "the attribute is unknown");
    if (value < 0 || value + function.state.backend->static_local_bytes() > limits().shared_memory_bytes)
      refuse(cudaErrorInvalidValue, "a block has at most {} bytes of shared memory, with the static",
             limits().shared_memory_bytes);
    function.max_dynamic_shared = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return api([&] {
    function_of(kernel);
    check_cache_preference(preference);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared) {
  return api([&] {
    require(block_size > 0, "the block has no threads");
    out(blocks) = static_cast<int>(resident_blocks(function_of(kernel), block_size, shared));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size,
                                                                   size_t shared, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel, const cudaLaunchConfig_t* /*how*/) {
  return api([&] { out(blocks) = static_cast<int>(function_of(kernel).most_blocks_in_a_cluster); });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel, const cudaLaunchConfig_t* how) {
  return api([&] {
    require(how != nullptr && (how->attrs != nullptr || how->numAttrs == 0), "the configuration is null");
    const Function& function = function_of(kernel);
    auto [x, y, z] = function.state.signature.required_cluster;
    for (const cudaLaunchAttribute& attribute : std::span(how->attrs, how->numAttrs)) {
      const auto& size = attribute.val.clusterDim;
      if (attribute.id == cudaLaunchAttributeClusterDimension) std::tie(x, y, z) = std::tie(size.x, size.y, size.z);
    }
    const std::size_t threads = std::size_t{how->blockDim.x} * how->blockDim.y * how->blockDim.z;
    require(threads != 0, "the block has no threads");
    require(x * y * z != 0, "no size of a cluster is given", cudaErrorInvalidClusterSize);
    out(clusters) = static_cast<int>(limits().compute_units *
                                     resident_blocks(function, threads, how->dynamicSmemBytes) / (x * y * z));
  });
}
