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
  if (now_ == Stamp::max_time) {
    fail(Errc::unsupported,
         "the race check counts at most {} barriers and groups in a launch; split it, or use the checks all,-race",
         Stamp::max_time / 2);
  }
  return ++now_;
}

void Ordering::switch_to(GroupOrder& group, std::uint64_t index, bool starts) {
  group_ = &group;
  turn_start_ = tick();
  if (!std::exchange(turn_is_kept_, false)) turns_.pop_back();
  turns_.push_back({turn_start_, index});
  if (!starts) return;
  // The times in `lanes`, `fences` and `published` are older than anything that this group does, so they can stay.
  group.index = index;
  group.any_barrier = group.copies_awaited = now_;
  group.barrier = {now_, now_};
  group.copying = group.interleaved = false;
  group.first_fence = group.last_fence = group.last_warp_sync = 0;
  group.all_heard = {};
  if (std::exchange(group.has_news, false)) std::ranges::fill(group.heard, Knowledge::Node{});
}

std::uint64_t Ordering::group_of(Stamp access) const {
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
  if (!std::exchange(group.has_news, false)) return;
  for (Knowledge::Node& heard : group.heard)
    group.all_heard = knowledge_.join(group.all_heard, std::exchange(heard, {}));
}

void Ordering::synchronize_warp(std::uint32_t first_item, std::uint32_t lanes) {
  GroupOrder& group = *group_;
  group.lanes.resize(items_);
  group.last_warp_sync = tick();
  LaneTimes times{};
  Knowledge::Node heard;
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const std::uint32_t item = first_item + std::countr_zero(rest);
    for (std::size_t lane = 0; lanes != ~0U && lane < times.size(); ++lane)
      times[lane] = std::max(times[lane], group.lanes[item][lane]);
    times[item % 32] = now_;
    if (group.has_news) heard = knowledge_.join(heard, group.heard[item]);
  }
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const std::uint32_t item = first_item + std::countr_zero(rest);
    group.lanes[item] = times;
    if (group.has_news) group.heard[item] = heard;
  }
}

Ordering::Point& Ordering::add_point(History& history, std::uint32_t item) {
  static_assert(Stamp::max_time <= UINT32_MAX);
  Backdrop backdrop{tick(), group_->barrier, group_->any_barrier};
  if (group_->last_warp_sync > std::min(backdrop.barrier[local_space], backdrop.barrier[global_space])) {
    if (saved_lanes_.empty() || saved_lanes_.back() != group_->lanes[item]) saved_lanes_.push_back(group_->lanes[item]);
    backdrop.lanes = saved_lanes_.size();
  }
  const auto& known = history.backdrops;
  if (known.empty() || known.back().any_barrier != backdrop.any_barrier || known.back().lanes != backdrop.lanes)
    history.backdrops.push_back(backdrop);
  // Doubling would leave half of a group's room unused for one point more than it has work-items.
  if (history.points.size() == history.points.capacity()) history.points.reserve(history.points.size() * 9 / 8 + 8);
  return history.points.emplace_back(Point{static_cast<std::uint32_t>(now_), 0, static_cast<std::uint16_t>(item)});
}

void Ordering::fence(std::uint32_t item, std::uint32_t flags) {
  History& history = histories_[group_->index];
  // A fence that nothing has published is outdone by the work-item's next, so a loop of them keeps one.
  if (!history.points.empty()) {
    const Point& last = history.points.back();
    if (last.time == now_ && last.item == item && last.fence_flags == flags && last.publication == 0)
      history.points.pop_back();
  }
  add_point(history, item).fence_flags = static_cast<std::uint8_t>(flags);
  group_->fences.resize(items_);
  group_->fences[item] = group_->last_fence = now_;
  if (group_->first_fence == 0) group_->first_fence = now_;
}

bool Ordering::follows_a_fence(std::uint32_t item) const {
  return std::max({group_->fences[item], group_->any_barrier, group_->last_warp_sync}) >= group_->first_fence;
}

void Ordering::hear(std::uint32_t item, std::uint64_t address, Space space) {
  if (locations_.empty()) return;
  for (const std::uint64_t owner : {no_group, group_->index}) {
    if (owner == no_group ? space == local_space : !has_group_locations_) continue;
    const auto latest = locations_.find({address, owner});
    if (latest == locations_.end()) continue;
    group_->heard.resize(items_);
    group_->heard[item] = knowledge_.join(group_->heard[item], latest->second);
    group_->has_news = true;
  }
}

void Ordering::publish(std::uint32_t item, std::uint64_t address, Space space, bool in_group_only) {
  GroupOrder& group = *group_;
  if (group.last_fence == 0) return;
  group.published.resize(items_);
  GroupOrder::LastPublication& last = group.published[item];
  if (last.address == address && last.time >= std::max({group.last_fence, group.any_barrier, group.last_warp_sync}))
    return;

  const bool is_private = in_group_only || space == local_space;
  has_group_locations_ |= is_private;
  Knowledge::Node& latest = locations_[{address, is_private ? group.index : no_group}];
  const Knowledge::Node heard =
      knowledge_.join(group.has_news ? group.heard[item] : Knowledge::Node{}, group.all_heard);
  if (!follows_a_fence(item) && knowledge_.covers(latest, heard)) return;  // such as taking a lock
  History& history = histories_[group.index];
  Point& previous = history.points.back();
  const bool follows_own_fence = previous.time == now_ && previous.item == item && previous.publication == 0;
  Point& point = follows_own_fence ? previous : add_point(history, item);
  latest = knowledge_.publish(latest, heard, point.time);
  point.publication = latest.record;
  history.last_publication = now_;
  last = {address, now_};
}

bool Ordering::precedes(Time time, std::uint32_t item, const History& history, const Point& point,
                        std::optional<Space> space) const {
  if (item == point.item) return true;
  const Backdrop& backdrop = std::ranges::upper_bound(history.backdrops, point.time, {}, &Backdrop::time)[-1];
  if (time < (space ? backdrop.barrier[*space] : backdrop.any_barrier)) return true;
  return backdrop.lanes != 0 && item / 32 == point.item / 32U && time < saved_lanes_[backdrop.lanes - 1][item % 32];
}

/// Whether a fence follows the access, and a publication that the search has reached follows that fence.
bool Ordering::is_published(Stamp access, const History& history, Space space, bool same_group) const {
  const auto end = history.points.end();
  bool own_is_found = false;  // later fences of the same work-item add nothing
  for (auto fence = std::ranges::upper_bound(history.points, access.time(), {}, &Point::time); fence != end; ++fence) {
    const bool suffices =
        (fence->fence_flags & fence_flags[space]) != 0 && (same_group || (fence->fence_flags & fences_in_group) == 0);
    if (!suffices || !precedes(access.time(), access.item(), history, *fence, space)) continue;
    if (fence->item == access.item() && std::exchange(own_is_found, true)) continue;
    const auto publishes_it = [&](const Point& point) {
      return point.publication != 0 && knowledge_.has_reached({point.publication, point.time}) &&
             precedes(fence->time, fence->item, history, point, std::nullopt);
    };
    if (std::any_of(fence, end, publishes_it)) return true;
  }
  return false;
}

bool Ordering::is_before(Stamp access, std::uint32_t item, Space space) {
  const std::uint64_t group = space == local_space ? group_->index : group_of(access);
  if (group == group_->index && is_before_in_group(access, item, space)) return true;
  const auto history = histories_.find(group);
  if (history == histories_.end() || history->second.last_publication <= access.time()) {
    return false;
  }
  knowledge_.search_from(group_->has_news ? group_->heard[item] : Knowledge::Node{}, group_->all_heard);
  do {
    if (is_published(access, history->second, space, group == group_->index)) return true;
  } while (knowledge_.search_further());
  return false;
}

}  // namespace simgpu::sim
