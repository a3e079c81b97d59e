#include "checks/synchronization.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "abi/sync_operation.h"

namespace simgpu::sim {

void check_barrier(Report& report, const Scene& scene, std::uint64_t group, std::span<const SiteId> places,
                   SiteId ended, bool ended_arrive) {
  const auto must_meet = [&](SiteId place) {
    return place != ended && (report.site(place).flags & meets_anywhere) == 0;
  };
  const auto first = std::ranges::find_if(places, must_meet);
  if (first == places.end()) return;
  // The compiler may have copied one barrier to several sites.
  const auto is_astray = [&](SiteId place) {
    if (place == ended) return !ended_arrive;
    return place != *first && must_meet(place) && report.site(place).frames != report.site(*first).frames;
  };
  const auto astray = std::ranges::find_if(places, is_astray);
  if (astray == places.end()) return;
  const auto item_at = [&](auto place) {
    return scene.work_item(group, static_cast<std::uint32_t>(place - places.begin()));
  };
  if (report.is_tainted(item_at(first)) || report.is_tainted(item_at(astray))) return;
  report.add(Finding::Kind::barrier_divergence, {*first, item_at(first), *astray == ended ? 0 : *astray}, 0,
             [&](Finding& finding) {
               finding.message = fmt::format("only {} of the {}'s {} {}s reach this barrier; {} {}",
                                             std::ranges::count(places, *first), report.terms().group, places.size(),
                                             report.terms().work_item, report.describe(item_at(astray)),
                                             *astray == ended ? "has ended" : "waits at another");
             });
}

void report_caller_outside_mask(Report& report, const Occurrence& at, std::uint32_t lane, std::uint32_t mask) {
  if (report.is_tainted(at.item)) return;
  report.add(Finding::Kind::warp_sync, at, 0, [&](Finding& finding) {
    finding.message = fmt::format("lane {} calls a warp operation whose mask, {:#010x}, leaves it out", lane, mask);
  });
}

void report_split_sub_group(Report& report, const Occurrence& at, std::uint32_t present, std::uint32_t all) {
  if (report.is_tainted(at.item)) return;
  report.add(Finding::Kind::barrier_divergence, at, 0, [&](Finding& finding) {
    finding.message = fmt::format(
        "only {} of the sub-group's {} work-items reach this function, which all must call; lane {} does not",
        std::popcount(present), std::popcount(all), std::countr_zero(all & ~present));
  });
  report.taint(at.item);
}

bool check_masks(Report& report, const Scene& scene, std::uint64_t group, std::span<const SiteId> places,
                 const Mailbox* mailboxes) {
  const auto operation = [&](std::size_t item) {
    return item < places.size() && places[item] != state_done ? report.site(places[item]).operation
                                                              : std::uint32_t{sync_none};
  };
  for (std::uint32_t item = 0; item < places.size(); ++item) {
    const std::uint32_t mask = mailboxes[item].mask;
    for (std::uint32_t lane = 0; operation(item) >= sync_warp && lane < warp_size; ++lane) {
      const std::size_t other = item - item % warp_size + lane;
      if ((mask >> lane & 1) == 0 || operation(other) < sync_warp) continue;
      const std::uint32_t its_mask = mailboxes[other].mask;
      if (its_mask == mask && operation(other) == operation(item)) continue;
      report.add(Finding::Kind::warp_sync, {places[item], scene.work_item(group, item), places[other]},
                 fmt::format(
                     "the mask {:#010x} names lane {}, which waits {}", mask, lane,
                     its_mask == mask ? "at another warp operation" : fmt::format("with the mask {:#010x}", its_mask)));
      return report.has_wanted();
    }
  }
  return false;
}

}  // namespace simgpu::sim
