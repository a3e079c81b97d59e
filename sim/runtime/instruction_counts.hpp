#pragma once

#include "runtime/job.hpp"

namespace simgpu::sim {

/// Prints how often each kind of instruction has run, given how often each of `KernelImage::blocks` has.
void print_instruction_counts(const Job& job, std::span<const std::uint64_t> block_runs);

}  // namespace simgpu::sim
