/// The operations that a stream and a graph's node can both be given.
#pragma once

#include "dropin/cuda/objects/graphs.hpp"

namespace simgpu::cudart {

/// It takes a copy of the arguments, and refuses a bad shape at once.
Operation launching(const cudaKernelNodeParams& how);
Operation copying(const cudaMemcpy3DParms& how);
Operation copying(void* target, const void* source, std::size_t size, cudaMemcpyKind kind);
Operation setting(const cudaMemsetParams& how);
Operation calling(cudaHostFn_t function, void* data);
Operation recording(cudaEvent_t event);
Operation awaiting(cudaEvent_t event);

}  // namespace simgpu::cudart
