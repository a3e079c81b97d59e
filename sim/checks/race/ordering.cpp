#include "checks/race/ordering.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "abi/sync_operation.h"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr std::array<std::uint32_t, 2> fence_flags{fences_local, fences_global};

}  // namespace

Time Ordering::tick() {
  if (now_ == ShadowCell::max_time) {
    fail(Errc::unsupported,
         "the race check counts at most {} barriers and groups in a launch; split it, or use the checks all,-race",
         ShadowCell::max_time / 2);
  }
  return ++now_;
}

void Ordering::switch_to(GroupOrder& group, std::uint64_t index, bool starts) {
  group_ = &group;
  turn_start_ = tick();
  if (!std::exchange(turn_is_kept_, false)) turns_.pop_back();
  turns_.push_back({turn_start_, index});
  if (!starts) return;
  // The times in `lanes`, `fences` and `released` are older than anything that this group does, so they can stay.
  group.index = index;
  group.any_barrier = group.copies_awaited = now_;
  group.barrier = {now_, now_};
  group.copying = group.interleaved = false;
  group.first_fence = group.last_fence = group.last_warp_sync = 0;
  group.all_acquired = {};
  if (std::exchange(group.has_acquired, false)) std::ranges::fill(group.acquired, HappensBeforeGraph::Node{});
}

std::uint64_t Ordering::group_of(ShadowCell access) const {
  if (access.time() >= turn_start_) return group_->index;
  return std::ranges::upper_bound(turns_, access.time(), {}, &Turn::start)[-1].group;
}

void Ordering::pass_barrier(std::uint32_t flags) {
  GroupOrder& group = *group_;
  group.any_barrier = tick();
  group.interleaved = false;
  for (const Space space : {local_space, global_space}) {
    if ((flags & fence_flags[space]) != 0) group.barrier[space] = now_;
  }
  if ((flags & awaits_copies) != 0) {
    group.copies_awaited = now_;
    group.copying = false;
  }
  if (!std::exchange(group.has_acquired, false)) return;
  for (HappensBeforeGraph::Node& acquired : group.acquired)
    group.all_acquired = graph_.join(group.all_acquired, std::exchange(acquired, {}));
}

void Ordering::synchronize_warp(std::uint32_t first_item, std::uint32_t lanes) {
  GroupOrder& group = *group_;
  group.lanes.resize(items_);
  group.last_warp_sync = tick();
  LaneTimes times{};
  HappensBeforeGraph::Node acquired;
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const std::uint32_t item = first_item + std::countr_zero(rest);
    for (std::size_t lane = 0; lanes != ~0U && lane < times.size(); ++lane)
      times[lane] = std::max(times[lane], group.lanes[item][lane]);
    times[item % 32] = now_;
    if (group.has_acquired) acquired = graph_.join(acquired, group.acquired[item]);
  }
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const std::uint32_t item = first_item + std::countr_zero(rest);
    group.lanes[item] = times;
    if (group.has_acquired) group.acquired[item] = acquired;
  }
}

Ordering::ReleaseEvent& Ordering::add_event(History& history, std::uint32_t item) {
  static_assert(ShadowCell::max_time <= UINT32_MAX);
  ClockSnapshot snapshot{tick(), group_->barrier, group_->any_barrier};
  if (group_->last_warp_sync > std::min(snapshot.barrier[local_space], snapshot.barrier[global_space])) {
    if (saved_lanes_.empty() || saved_lanes_.back() != group_->lanes[item]) saved_lanes_.push_back(group_->lanes[item]);
    snapshot.lanes = saved_lanes_.size();
  }
  const auto& known = history.snapshots;
  if (known.empty() || known.back().any_barrier != snapshot.any_barrier || known.back().lanes != snapshot.lanes)
    history.snapshots.push_back(snapshot);
  // Doubling would leave half of a group's room unused for one event more than it has work-items.
  if (history.events.size() == history.events.capacity()) history.events.reserve(history.events.size() * 9 / 8 + 8);
  return history.events.emplace_back(
      ReleaseEvent{static_cast<std::uint32_t>(now_), 0, static_cast<std::uint16_t>(item)});
}

void Ordering::fence(std::uint32_t item, std::uint32_t flags) {
  History& history = histories_[group_->index];
  // A fence that nothing has released is outdone by the work-item's next, so a loop of them keeps one.
  if (!history.events.empty()) {
    const ReleaseEvent& last = history.events.back();
    if (last.time == now_ && last.item == item && last.fence_flags == flags && last.release == 0)
      history.events.pop_back();
  }
  add_event(history, item).fence_flags = static_cast<std::uint8_t>(flags);
  group_->fences.resize(items_);
  group_->fences[item] = group_->last_fence = now_;
  if (group_->first_fence == 0) group_->first_fence = now_;
}

bool Ordering::follows_a_fence(std::uint32_t item) const {
  return std::max({group_->fences[item], group_->any_barrier, group_->last_warp_sync}) >= group_->first_fence;
}

void Ordering::acquire(std::uint32_t item, std::uint64_t address, Space space) {
  if (locations_.empty()) return;
  for (const std::uint64_t owner : {no_group, group_->index}) {
    if (owner == no_group ? space == local_space : !has_group_locations_) continue;
    const auto latest = locations_.find({address, owner});
    if (latest == locations_.end()) continue;
    group_->acquired.resize(items_);
    group_->acquired[item] = graph_.join(group_->acquired[item], latest->second);
    group_->has_acquired = true;
  }
}

void Ordering::release(std::uint32_t item, std::uint64_t address, Space space, bool in_group_only) {
  GroupOrder& group = *group_;
  if (group.last_fence == 0) return;
  group.released.resize(items_);
  GroupOrder::LastRelease& last = group.released[item];
  if (last.address == address && last.time >= std::max({group.last_fence, group.any_barrier, group.last_warp_sync}))
    return;

  const bool is_private = in_group_only || space == local_space;
  has_group_locations_ |= is_private;
  HappensBeforeGraph::Node& latest = locations_[{address, is_private ? group.index : no_group}];
  const HappensBeforeGraph::Node acquired =
      graph_.join(group.has_acquired ? group.acquired[item] : HappensBeforeGraph::Node{}, group.all_acquired);
  if (!follows_a_fence(item) && graph_.covers(latest, acquired)) return;  // such as taking a lock
  History& history = histories_[group.index];
  ReleaseEvent& previous = history.events.back();
  const bool follows_own_fence = previous.time == now_ && previous.item == item && previous.release == 0;
  ReleaseEvent& event = follows_own_fence ? previous : add_event(history, item);
  latest = graph_.release(latest, acquired, event.time);
  event.release = latest.record;
  history.last_release = now_;
  last = {address, now_};
}

bool Ordering::precedes(Time time, std::uint32_t item, const History& history, const ReleaseEvent& event,
                        std::optional<Space> space) const {
  if (item == event.item) return true;
  const ClockSnapshot& snapshot = std::ranges::upper_bound(history.snapshots, event.time, {}, &ClockSnapshot::time)[-1];
  if (time < (space ? snapshot.barrier[*space] : snapshot.any_barrier)) return true;
  return snapshot.lanes != 0 && item / 32 == event.item / 32U && time < saved_lanes_[snapshot.lanes - 1][item % 32];
}

/// Whether a fence follows the access, and a release that the search has reached follows that fence.
bool Ordering::is_released(ShadowCell access, const History& history, Space space, bool same_group) const {
  const auto end = history.events.end();
  bool own_is_found = false;  // later fences of the same work-item add nothing
  for (auto fence = std::ranges::upper_bound(history.events, access.time(), {}, &ReleaseEvent::time); fence != end;
       ++fence) {
    const bool suffices =
        (fence->fence_flags & fence_flags[space]) != 0 && (same_group || (fence->fence_flags & fences_in_group) == 0);
    if (!suffices || !precedes(access.time(), access.item(), history, *fence, space)) continue;
    if (fence->item == access.item() && std::exchange(own_is_found, true)) continue;
    const auto releases_it = [&](const ReleaseEvent& event) {
      return event.release != 0 && graph_.has_reached({event.release, event.time}) &&
             precedes(fence->time, fence->item, history, event, std::nullopt);
    };
    if (std::any_of(fence, end, releases_it)) return true;
  }
  return false;
}

bool Ordering::is_before(ShadowCell access, std::uint32_t item, Space space) {
  const std::uint64_t group = space == local_space ? group_->index : group_of(access);
  if (group == group_->index && is_before_in_group(access, item, space)) return true;
  const auto history = histories_.find(group);
  if (history == histories_.end() || history->second.last_release <= access.time()) {
    return false;
  }
  graph_.search_from(group_->has_acquired ? group_->acquired[item] : HappensBeforeGraph::Node{}, group_->all_acquired);
  do {
    if (is_released(access, history->second, space, group == group_->index)) return true;
  } while (graph_.search_further());
  return false;
}

}  // namespace simgpu::sim
