#include "checks/ordering.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/fail.hpp"
#include "runtime/sync_operation.h"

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
  // The times in `lanes` and `published` are older than anything that this group does, so they can stay.
  group.index = index;
  group.start = group.any_barrier = group.copies_awaited = now_;
  group.barrier = {now_, now_};
  group.copying = group.interleaved = false;
  group.last_fence = group.last_warp_sync = 0;
  group.all_heard = 0;
  if (std::exchange(group.has_news, false)) std::ranges::fill(group.heard, 0);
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
    group.all_heard = knowledge_.join(group.all_heard, std::exchange(heard, 0));
}

void Ordering::synchronize_warp(std::uint32_t first_item, std::uint32_t lanes) {
  GroupOrder& group = *group_;
  group.lanes.resize(items_);
  group.last_warp_sync = tick();
  LaneTimes times{};
  Knowledge::Node heard = 0;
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

Ordering::Point Ordering::point_of(std::uint32_t item, std::uint32_t flags) {
  Point point{tick(), group_->barrier, 0, item, flags};
  if (group_->last_warp_sync > std::min(point.barrier[local_space], point.barrier[global_space])) {
    if (saved_lanes_.empty() || saved_lanes_.back() != group_->lanes[item]) saved_lanes_.push_back(group_->lanes[item]);
    point.lanes = static_cast<std::uint32_t>(saved_lanes_.size());
  }
  return point;
}

void Ordering::fence(std::uint32_t item, std::uint32_t flags) {
  std::vector<Point>& fences = histories_[group_->index].fences;
  // A fence that nothing has published is outdone by the work-item's next, so a loop of them keeps one.
  const bool repeats =
      !fences.empty() && fences.back().item == item && fences.back().flags == flags && fences.back().time == now_;
  if (repeats) fences.pop_back();
  fences.push_back(point_of(item, flags));
  group_->last_fence = now_;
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
  if (last.address == address && last.time > std::max({group.last_fence, group.any_barrier, group.last_warp_sync}))
    return;

  const bool is_private = in_group_only || space == local_space;
  has_group_locations_ |= is_private;
  Knowledge::Node& latest = locations_[{address, is_private ? group.index : no_group}];
  Point point = point_of(item, 0);
  point.barrier = {group.any_barrier, group.any_barrier};  // any barrier puts a fence before this
  point.node = latest =
      knowledge_.publish(latest, knowledge_.join(group.has_news ? group.heard[item] : 0, group.all_heard));
  histories_[group.index].publications.push_back(point);
  last = {address, now_};
}

bool Ordering::precedes(Time time, std::uint32_t item, const Point& point, Space space) const {
  if (item == point.item || time < point.barrier[space]) return true;
  return point.lanes != 0 && item / 32 == point.item / 32 && time < saved_lanes_[point.lanes - 1][item % 32];
}

/// Whether a fence follows the access, and a publication that the search has reached follows that fence.
bool Ordering::is_published(Stamp access, const History& history, Space space, bool same_group) const {
  const auto after = [](const std::vector<Point>& points, Time time) {
    return std::ranges::subrange(std::ranges::upper_bound(points, time, {}, &Point::time), points.end());
  };
  // Later fences of the same work-item add nothing.
  bool own_is_found = false;
  for (const Point& fence : after(history.fences, access.time())) {
    const bool suffices =
        (fence.flags & fence_flags[space]) != 0 && (same_group || (fence.flags & fences_in_group) == 0);
    if (!suffices || !precedes(access.time(), access.item(), fence, space)) continue;
    if (fence.item == access.item() && std::exchange(own_is_found, true)) continue;
    for (const Point& publication : after(history.publications, fence.time)) {
      if (precedes(fence.time, fence.item, publication, space) && knowledge_.has_reached(publication.node)) return true;
    }
  }
  return false;
}

bool Ordering::is_before(Stamp access, std::uint32_t item, Space space) {
  const std::uint64_t group = space == local_space ? group_->index : group_of(access);
  if (group == group_->index && is_before_in_group(access, item, space)) return true;
  const auto history = histories_.find(group);
  if (history == histories_.end() || history->second.publications.empty() ||
      history->second.publications.back().time <= access.time()) {
    return false;
  }
  knowledge_.search_from(group_->has_news ? group_->heard[item] : 0, group_->all_heard);
  do {
    if (is_published(access, history->second, space, group == group_->index)) return true;
  } while (knowledge_.search_further());
  return false;
}

}  // namespace simgpu::sim
