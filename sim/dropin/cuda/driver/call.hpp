/// What every function of the driver API does. Most pass their work on to the runtime, whose codes have the same
/// numbers.
#pragma once

#include <bit>

#include "cuda.h"
#include "dropin/cuda/driver/contexts.hpp"
#include "dropin/cuda/objects/allocations.hpp"

namespace simgpu::cudart {

/// Runs the body of the calling function, which needs `cuInit`.
CUresult with_driver(const std::function<void()>& body, std::source_location caller = std::source_location::current());
/// The same for one that needs a current context too.
CUresult with_context(const std::function<void()>& body, std::source_location caller = std::source_location::current());
/// For `cuInit`.
CUresult initialize_driver(unsigned flags);

/// For the two APIs' types that have one layout.
template <class To, class From>
To as(const From& value) {
  return std::bit_cast<To>(value);  // NOLINT(bugprone-bitwise-pointer-cast): handles are among them
}

inline void* at(CUdeviceptr address) { return std::bit_cast<void*>(address); }
/// A kernel's, as the runtime takes it.
inline const void* handle(const void* kernel) { return kernel; }

/// Either answer may be unwanted.
inline void tell_range(const Allocation& allocation, CUdeviceptr* start, std::size_t* bytes) {
  if (start != nullptr) *start = allocation.address;
  if (bytes != nullptr) *bytes = allocation.size;
}

cudaMemcpy3DParms copy_of(const CUDA_MEMCPY3D& how);
/// Pointers to a kernel's arguments, which come as such or packed in `extra`.
std::vector<void*> arguments_of(const void* kernel, void** arguments, void** extra);

}  // namespace simgpu::cudart
