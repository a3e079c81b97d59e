#pragma once

#include "dropin/cuda/objects/api.hpp"

namespace simgpu::cudart {

inline constexpr std::size_t pitch_alignment = 512;

/// The profile's limits, and an H100's values for what a profile does not have.
const cudaDeviceProp& device_properties();

inline void check_device(int device) { require(device == 0, "there is one device, number 0", cudaErrorInvalidDevice); }

inline void check_cache_preference(cudaFuncCache preference) {
  require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual, "the preference is unknown");
}

}  // namespace simgpu::cudart
