/// The device code that a program's objects register as it starts. It is linked and loaded on first use.
#pragma once

#include "core/geometry.hpp"
#include "dropin/cuda/objects/allocations.hpp"

namespace simgpu::cudart {

struct Function {
  detail::KernelState state;
  std::size_t max_dynamic_shared = 0;
  int architecture = 0;  ///< That it was compiled for, such as 75, if that is known.
  std::size_t most_blocks_in_a_cluster = portable_blocks_in_a_cluster;
  int carveout = cudaSharedmemCarveoutDefault;
};

/// By the host's pointer to the kernel.
Function& function_of(const void* kernel);
std::optional<backend::CudaRuntime::Registration> registration_of(const void* kernel);
/// By the host's pointer to the variable.
const Allocation& variable_of(const void* symbol);

/// The program has the addresses of `__managed__` variables from its start, before they have allocations.
void load_managed_variable_at(std::uintptr_t address);

/// Whether the program or library that has this instruction has an object of format 1.
bool has_format_1(const void* code);

/// Has variables begin again from their first values.
void unload_modules();

}  // namespace simgpu::cudart
