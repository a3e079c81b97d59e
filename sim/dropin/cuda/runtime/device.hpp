#pragma once

#include "dropin/cuda/objects/modules.hpp"

namespace simgpu::cudart {

inline constexpr std::size_t pitch_alignment = 512;
inline constexpr int most_linear_texels = 1 << 28;

/// The profile's limits, and an H100's values for what a profile does not have.
const cudaDeviceProp& device_properties();

/// On one multiprocessor.
std::size_t resident_blocks(const Function& function, std::size_t threads, std::size_t dynamic_shared);
/// In one block.
std::size_t most_threads(const Function& function);

inline void check_device(int device) { require(device == 0, "there is one device, number 0", cudaErrorInvalidDevice); }

inline void check_cache_preference(cudaFuncCache preference) {
  require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual, "the preference is unknown");
}

}  // namespace simgpu::cudart
