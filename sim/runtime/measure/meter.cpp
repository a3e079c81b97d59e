#include "runtime/measure/meter.hpp"

#include <algorithm>

#include "abi/sync_operation.h"

namespace simgpu::sim {

Meter::~Meter() {
  if (counts_.empty()) return;
  LaunchMeasures& all = job_.measures;
  const std::scoped_lock lock(all.mutex);
  std::ranges::transform(all.counts, counts_, all.counts.begin(), std::plus());
  all.is_too_long |= is_too_long_;
}

void Meter::take_traces(Group& group) {
  group.traces.resize(round_up(group.size(), warp_size) / warp_size);
  traces_ = group.traces.data();
  last_warp_ = std::min(last_warp_, group.traces.size() - 1);
}

// No lane can add to a warp's requests once all of them are at one place, or at a barrier.
void Meter::count_settled_warps(Group& group) {
  const std::span<const std::uint32_t> states = group.states();
  const auto is_at_rest = [&](std::uint32_t state) {
    return state == state_done || job_.image.sites[state].operation == sync_barrier;
  };
  for (std::size_t warp = 0; warp < group.traces.size(); ++warp) {
    const std::size_t first = std::min(warp * warp_size, states.size());
    const auto lanes = states.subspan(first, std::min(warp_size, states.size() - first));
    if (!traces_[warp].requests().empty() && (std::ranges::adjacent_find(lanes, std::not_equal_to()) == lanes.end() ||
                                              std::ranges::all_of(lanes, is_at_rest)))
      count(traces_[warp]);
  }
}

void Meter::join(std::uint32_t item, std::uint32_t access, std::uint64_t key, std::uint64_t address) noexcept {
  constexpr std::size_t most_held = 1 << 22;
  const std::size_t warp = item / warp_size;
  // Work-items that never wait run to their end in ascending order, so a warp can take over the last one's memory.
  if (!job_.image.suspends && warp != last_warp_) {
    count(traces_[last_warp_]);
    std::swap(traces_[std::exchange(last_warp_, warp)], traces_[warp]);
  }
  WarpTrace& trace = traces_[warp];
  const bool is_alone = item % warp_size == 0 && item + 1 == job_.group_items();
  is_too_long_ |= held_ >= most_held;
  if (is_alone || is_too_long_) count(trace);
  held_ -= trace.requests().size();
  trace.join(item % warp_size, access, key, address);
  held_ += trace.requests().size();
}

void Meter::count(WarpTrace& trace) {
  const KernelImage& image = job_.image;
  for (const WarpRequest& request : trace.requests()) {
    const std::size_t slot = job_.memory.slot_of(request.first);
    auto kind = Target::Kind::wild;
    std::uint32_t skew = 0;
    if (const Allocation* allocation = job_.memory.allocation_in(slot)) {
      kind = allocation->kind;
      skew = allocation->skew;
    } else if (const std::size_t index = slot - first_launch_slot;
               index < image.variables.size() && image.variables[index].is_local()) {
      kind = Target::Kind::local;
      skew = image.variables[index].skew;
    }
    const bool is_local = kind == Target::Kind::local;
    if (is_local || kind == Target::Kind::buffer || kind == Target::Kind::global || kind == Target::Kind::heap) {
      (is_local ? count_passes : count_sectors)(request, image.measures.accesses[request.access], skew,
                                                &counts_[Traffic::place_of(request.access, is_local)]);
    }
  }
  held_ -= trace.requests().size();
  trace.clear();
}

}  // namespace simgpu::sim
