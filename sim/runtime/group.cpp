#include "runtime/group.hpp"

#include <algorithm>
#include <map>

#include "runtime/sync_operation.h"
#include "runtime/warp.hpp"

namespace simgpu::sim {

Group::Group(const KernelImage& image, std::span<const ItemIndex> order, std::size_t local_bytes)
    : image_(image),
      order_(order),
      local_(local_bytes),
      private_(image.private_bytes * (image.suspends ? order.size() : 1)),
      frames_(image.frame_bytes * order.size()),
      states_(image.suspends ? order.size() : 0),
      mailboxes_(states_.size()),
      runnable_(order.begin(), order.end()),
      released_(states_.size()) {}

void Group::start() {
  if (!image_.suspends) return;
  std::ranges::fill(states_, state_start);
  runnable_.assign(order_.begin(), order_.end());
  live_ = order_.size();
}

std::uint32_t Group::operation_of(std::size_t item) const {
  return states_[item] == state_done ? std::uint32_t{sync_none} : image_.sites[states_[item]].operation;
}

Group::Status Group::advance() {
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
    if (everyone && operation == sync_barrier) return Status::running;
    if (everyone && operation == sync_yield) return Status::polling;
  }

  live_ = states_.size() - static_cast<std::size_t>(std::ranges::count(states_, state_done));
  if (live_ == 0) return Status::finished;
  bool polling = false;
  for (std::size_t item = 0; item < states_.size(); ++item) {
    released_[item] = static_cast<std::uint8_t>(operation_of(item) == sync_yield);
    polling |= released_[item] != 0;
  }
  const bool moved = release_warps() || release_named_barriers() || release_barrier();
  if (!moved && !polling) return Status::deadlocked;
  runnable_.clear();
  std::ranges::copy_if(order_, std::back_inserter(runnable_), [&](ItemIndex item) { return released_[item] != 0; });
  return polling ? Status::polling : Status::running;
}

bool Group::release_warps() {
  bool any = false;
  for (std::size_t first = 0; first < states_.size(); first += warp_size) {
    const std::size_t count = std::min(warp_size, states_.size() - first);
    const std::uint32_t lanes = release_lanes(
        {image_.sites, std::span(states_).subspan(first, count), std::span(mailboxes_).subspan(first, count)});
    if (lanes == 0) continue;
    any = true;
    for (std::size_t lane = 0; lane < count; ++lane) released_[first + lane] |= lanes >> lane & 1;
  }
  return any;
}

bool Group::release_named_barriers() {
  std::map<std::uint32_t, std::vector<std::size_t>> waiting;
  for (std::size_t item = 0; item < states_.size(); ++item) {
    if (operation_of(item) == sync_named_barrier) waiting[mailboxes_[item].operand].push_back(item);
  }
  bool any = false;
  for (const auto& [number, items] : waiting) {
    // Hardware counts whole warps, and a warp arrives when all of its live lanes have.
    std::vector<std::size_t> missing((states_.size() + warp_size - 1) / warp_size);
    for (std::size_t item = 0; item < states_.size(); ++item) missing[item / warp_size] += states_[item] != state_done;
    std::size_t arrived = 0;
    for (const std::size_t item : items) arrived += --missing[item / warp_size] == 0 ? warp_size : 0;
    if (arrived < mailboxes_[items.front()].value && items.size() < live_) continue;
    for (const std::size_t item : items) released_[item] = missing[item / warp_size] == 0 ? 1 : 0;
    any |= arrived != 0;
  }
  return any;
}

bool Group::release_barrier() {
  std::uint64_t votes = 0;
  for (std::size_t item = 0; item < states_.size(); ++item) {
    const std::uint32_t operation = operation_of(item);
    if (operation != sync_none && operation != sync_barrier && operation != sync_barrier_count) return false;
    votes += operation == sync_barrier_count && mailboxes_[item].value != 0 ? 1 : 0;
  }
  for (std::size_t item = 0; item < states_.size(); ++item) {
    mailboxes_[item].result = votes;
    released_[item] = states_[item] != state_done ? 1 : 0;
  }
  return true;
}

}  // namespace simgpu::sim
