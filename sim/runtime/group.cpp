#include "runtime/group.hpp"

#include <algorithm>
#include <cstring>

#include "abi/sync_operation.h"

namespace simgpu::sim {

Group::Group(const KernelImage& image, std::span<const ItemIndex> turns, std::size_t local_bytes, bool with_shadows)
    : memory(local_bytes, image.private_bytes * (image.suspends ? turns.size() : 1), with_shadows),
      image_(image),
      order_(turns.begin(), turns.end()),
      frames_(image.frame_bytes * turns.size()),
      work_items_(turns.size()),
      states_(image.suspends ? turns.size() : 0),
      mailboxes_(states_.size()),
      runnable_(turns.begin(), turns.end()),
      released_(states_.size()) {}

void Group::start() {
  const std::size_t half = memory.local.size() / 2;
  if (memory.has_shadows) std::memset(memory.local.data() + half, 0xff, half);
  if (image_.has_clusters) std::ranges::fill(work_items_, WorkItemState{});
  if (!image_.suspends) return;
  std::ranges::fill(states_, state_start);
  runnable_.assign(order_.begin(), order_.end());
  live_ = order_.size();
  named_barriers_.clear();
}

std::uint32_t Group::least_arrivals() const {
  std::uint32_t least = UINT32_MAX;
  for (std::size_t item = 0; item < states_.size(); ++item) {
    if (states_[item] != state_done) least = std::min(least, work_items_[item].arrivals);
  }
  return least;
}

std::uint32_t Group::operation_of(std::size_t item) const {
  return states_[item] == state_done ? std::uint32_t{sync_none} : image_.sites[states_[item]].operation;
}

Group::Status Group::advance(SyncListener& listener) {
  if (!image_.suspends) return Status::finished;

  // Most turns end with everyone at one place, and then the same work-items run again.
  const std::uint32_t place = states_[runnable_.front()];
  std::uint32_t differences = 0;
  if (runnable_.size() == states_.size()) {
    for (const std::uint32_t state : states_) differences |= state ^ place;
  } else {
    for (const ItemIndex item : runnable_) differences |= states_[item] ^ place;
  }
  if (differences == 0) {
    const std::uint32_t operation = operation_of(runnable_.front());
    const bool everyone = runnable_.size() == live_;
    if (everyone && place == state_done) return Status::finished;
    if (everyone && operation == sync_barrier) {
      listener.on_barrier(states_, image_.sites[place].flags, live_ == states_.size());
      return Status::running;
    }
    polls_ = operation == sync_yield;
    if (runnable_.size() == states_.size() && operation == sync_shuffle && shuffle_whole_warps(mailboxes_))
      return Status::running;
    if (everyone && operation == sync_yield) return Status::polling;
    if (everyone && operation == sync_preempted) return Status::preempted;
  }

  live_ = states_.size() - static_cast<std::size_t>(std::ranges::count(states_, state_done));
  if (live_ == 0) return Status::finished;
  polls_ = false;
  bool has_preempted = false;
  bool has_named = false;
  for (std::size_t item = 0; item < states_.size(); ++item) {
    const std::uint32_t operation = operation_of(item);
    polls_ |= operation == sync_yield;
    has_preempted |= operation == sync_preempted;
    has_named |= operation == sync_named_barrier || operation == sync_named_arrival;
    released_[item] = static_cast<std::uint8_t>(operation == sync_yield || operation == sync_preempted);
  }
  const bool moved = release_warps(listener) ||
                     (has_named && named_barriers_.release({image_.sites, states_, mailboxes_, released_, listener})) ||
                     release_barrier(listener);
  if (!moved && !polls_ && !has_preempted) return Status::deadlocked;
  runnable_.clear();
  std::ranges::copy_if(order_, std::back_inserter(runnable_), [&](ItemIndex item) { return released_[item] != 0; });
  if (has_preempted) return Status::preempted;
  return polls_ ? Status::polling : Status::running;
}

bool Group::release_warps(SyncListener& listener) {
  bool any = false;
  for (std::size_t first = 0; first < states_.size(); first += warp_size) {
    const std::size_t count = std::min(warp_size, states_.size() - first);
    const std::uint32_t lanes = release_lanes({image_.sites, std::span(states_).subspan(first, count),
                                               std::span(mailboxes_).subspan(first, count), first, listener});
    if (lanes == 0) continue;
    any = true;
    for (std::size_t lane = 0; lane < count; ++lane) released_[first + lane] |= lanes >> lane & 1;
  }
  return any;
}

bool Group::release_barrier(SyncListener& listener) {
  std::uint64_t votes = 0;
  std::uint64_t shadow = 0;
  std::uint32_t flags = 0;
  for (std::size_t item = 0; item < states_.size(); ++item) {
    const std::uint32_t operation = operation_of(item);
    if (operation != sync_none && operation != sync_barrier && operation != sync_barrier_count) return false;
    votes += operation == sync_barrier_count && mailboxes_[item].value != 0 ? 1 : 0;
    if (operation == sync_barrier_count && mailboxes_[item].value_shadow != 0) shadow = ~std::uint64_t{0};
    if (operation != sync_none) flags |= image_.sites[states_[item]].flags;
  }
  listener.on_barrier(states_, flags, false);
  for (std::size_t item = 0; item < states_.size(); ++item) {
    mailboxes_[item].result = votes;
    mailboxes_[item].result_shadow = shadow;
    released_[item] = states_[item] != state_done ? 1 : 0;
  }
  return true;
}

}  // namespace simgpu::sim
