#pragma once

#include "core/cuda_runtime.hpp"
#include "cuda/driver.hpp"

namespace simgpu::cuda {

/// For a program that `simgpu cc` has built. The properties must outlive it.
std::unique_ptr<backend::RuntimeSupport> make_runtime_support(Context context, const DeviceProperties& device);

}  // namespace simgpu::cuda
