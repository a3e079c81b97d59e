/// The device code that a program's objects register as it starts, or that it gives to the driver. It is linked and
/// loaded on first use.
#pragma once

#include "core/geometry.hpp"
#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/fat_binary.hpp"
#include "module/module.hpp"

namespace simgpu::cudart {

struct Function {
  detail::KernelState state;
  std::size_t max_dynamic_shared = 0;
  int architecture = 0;       ///< That it was compiled for, such as 75, if that is known.
  std::size_t registers = 0;  ///< Of each thread, if NVIDIA's assembler has told.
  std::size_t most_blocks_in_a_cluster = portable_blocks_in_a_cluster;
  int carveout = cudaSharedmemCarveoutDefault;
};

/// By the host's pointer to the kernel, or by the driver's handle.
Function& function_of(const void* kernel);
/// This does not build the kernel.
const Signature& signature_of(const void* kernel);
/// Whether `simgpu cc` has compiled the host's side of the kernel.
bool has_own_stub(const void* kernel);
std::optional<backend::CudaRuntime::Registration> registration_of(const void* kernel);
/// By the host's pointer to the variable.
const Allocation& variable_of(const void* symbol);

/// Throws `Errc::compile_failed`.
Module compile_ptx(const std::string& text);

// These are for the driver, whose modules and libraries are the same thing.
const void* load_module(Module module, Registers registers);
void unload_module(const void* module);
const void* module_of(const void* kernel);
std::vector<const void*> kernels_in(const void* module);
const void* kernel_in(const void* module, const char* symbol);
const Allocation& variable_in(const void* module, const char* symbol);

/// The program has the addresses of `__managed__` variables from its start, before they have allocations.
void load_managed_variable_at(std::uintptr_t address);
/// The one that has the byte and has not been freed, or null. It may be such a variable's.
const Allocation* live_allocation_at(const void* pointer);

/// Whether the program or library that has this instruction has an object of format 1.
bool has_format_1(const void* code);

/// Has variables begin again from their first values.
void unload_modules();

}  // namespace simgpu::cudart
