/// The findings of the `sync` check.
#pragma once

#include <cstdint>
#include <span>

#include "checks/scene.hpp"

namespace simgpu::sim {

/// A barrier is about to release a group whose work-items are not all at one site. `places` has each one's site, or
/// `ended`. With `ended_arrive`, as in CUDA, a work-item that has ended counts as being at every barrier.
void check_barrier(Report& report, const Scene& scene, std::uint64_t group, std::span<const SiteId> places,
                   SiteId ended, bool ended_arrive);

void report_caller_outside_mask(Report& report, const Occurrence& at, std::uint32_t lane, std::uint32_t mask);

/// A warp operation waits for a lane that waits at `at.other`, with another operation or mask.
void report_mismatched_masks(Report& report, const Occurrence& at, std::uint32_t mask, std::uint32_t lane,
                             std::uint32_t its_mask);

}  // namespace simgpu::sim
