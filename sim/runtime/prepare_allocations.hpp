#pragma once

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Readies the shadows of the buffers and variables that a launch may reach, and picks those whose accesses must be
/// watched. Memory that the kernel's code never writes can have no race, which spares most reads.
void prepare_allocations(const Job& job);

/// Readies the shadows of an allocation that the kernel has reached by adding to another's pointer.
void prepare_stray(const Job& job, Allocation& allocation, Usage usage);

}  // namespace simgpu::sim
