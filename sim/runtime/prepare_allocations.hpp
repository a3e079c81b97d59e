#pragma once

#include "memory/launch_memory.hpp"

namespace simgpu::sim {

/// Readies the shadows of the allocations that the launch's arguments and variables lead to, and picks those whose
/// accesses must be watched. Memory that the kernel's code never writes can have no race, which spares most reads.
void prepare_allocations(const Job& job, const LaunchMemory& memory);

/// The same for one that a pointer from elsewhere has led to.
void prepare_reached(const Job& job, Allocation& allocation);

/// Readies the shadows of an allocation that the kernel has reached by adding to another's pointer.
void prepare_stray(const Job& job, Allocation& allocation, Usage usage);
/// For one of the `AllocationPool`'s, which the launch has just taken.
void prepare_pooled(const Job& job, Allocation& allocation, Usage usage = {});

}  // namespace simgpu::sim
