/// Most launches have no finding, and proving that takes much less than explaining one.
///
/// Speculative code checks all that exact code does, but where it has any doubt it gives up: the launch's writes are
/// undone, and exact code runs it again on one thread. So every finding, count and printed line comes from exact code,
/// in the seed's order. A launch that ends with no doubt has no race, and its atomics commute, so every schedule gives
/// its bytes. That frees it to use all cores, and to interleave work-items as suits the cache.
///
/// A work-item claims each cell before it touches it, by changing the cell's `Tag`. A claim fails unless a barrier or
/// the work-item's own order puts the access after all that it conflicts with, and a read's fails if the cell has no
/// value. So values from global and local memory need no shadows, and memory that is only read needs no tags.
#pragma once

#include <cstdint>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// What a kernel's earlier launches have shown.
struct SpeculationHistory {
  /// What its quick code has taken. That ends when it has cost about as much as optimising would.
  std::int64_t quick_steps = 0;
  /// Whether a pointer from memory has written an allocation that was taken to be only read.
  bool mixes_pointers = false;
};

enum class SpeculationResult : std::uint8_t { clean, doubtful, out_of_steps };

/// Whether the image is quick code that has no steps left for so many work-items.
bool is_outgrown(const KernelImage& image, const SpeculationHistory& history, std::uint64_t work_items);

/// Runs a launch of speculative code. Unless it is clean and no rehearsal, memory is left as it was.
SpeculationResult speculate(const Job& job, SpeculationHistory& history);

}  // namespace simgpu::sim
