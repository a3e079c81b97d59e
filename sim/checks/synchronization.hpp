/// The findings of the `sync` check.
#pragma once

#include <cstdint>
#include <span>

#include "abi/mailbox.hpp"
#include "checks/scene.hpp"

namespace simgpu::sim {

/// A barrier is about to release a group whose work-items are not all at one site. `places` has each one's site, or
/// `ended`. With `ended_arrive`, as in CUDA, a work-item that has ended counts as being at every barrier.
void check_barrier(Report& report, const Scene& scene, std::uint64_t group, std::span<const SiteId> places,
                   SiteId ended, bool ended_arrive);

void report_caller_outside_mask(Report& report, const Occurrence& at, std::uint32_t lane, std::uint32_t mask);
/// Of the lanes in `all`, only those in `present` have called a function of their sub-group's.
void report_split_sub_group(Report& report, const Occurrence& at, std::uint32_t present, std::uint32_t all);

/// The group can go no further. Returns whether that is reported: a warp operation waits for a lane that is in another.
bool check_masks(Report& report, const Scene& scene, std::uint64_t group, std::span<const SiteId> places,
                 const Mailbox* mailboxes);

}  // namespace simgpu::sim
