// Data that is handed over by a flag needs a release, even if both sides touch it with atomics: those do not race, but
// the write may become visible after the flag. Such a stale value is harmless to much lock-free code, so it is a
// finding only in one shape. A work-item writes the data and then the flag. Another waits for that flag, in a loop or
// by a ticket, and then fetches the data, which nothing has ordered before it and which it has not seen yet.
#include <ranges>

#include "checks/race/races.hpp"

namespace simgpu::sim {
namespace {

constexpr std::uint32_t whole_group = UINT32_MAX;
constexpr std::size_t most_signals = 1 << 18, most_writers_judged = 16;

}  // namespace

void Races::note_hand_over(const Event& event, bool has_missed) {
  const AccessDescriptor& descriptor = descriptors_[event.site];
  const std::uint64_t address = event.access().address;
  if (descriptor.receives() && !has_missed) {
    if (group_->receipts.size() <= event.item) group_->receipts.resize(event.item + 1);
    group_->last_receipt = group_->receipts[event.item] = {address, {ordering_.now(), event.item, event.site}};
  }
  if (!descriptor.writes()) return;
  if (signals_.size() >= most_signals) signals_.clear();
  const GroupOrder& group = ordering_.group();
  signals_[{address, group.index, event.item}] = {ordering_.now(), ordering_.now()};
  signals_[{address, group.index, whole_group}] = {ordering_.now(), group.any_barrier};
  ordering_.tick();  // so that the work-item's next write is later
}

bool Races::is_signalled(ShadowCell write, const GroupRaces::Receipt& receipt, Space space) const {
  const std::uint64_t group = ordering_.group_of(write, space);
  return std::ranges::any_of(std::array{write.item(), whole_group}, [&](std::uint32_t item) {
    const auto signal = signals_.find({receipt.address, group, item});
    return signal != signals_.end() && write.time() < signal->second.follows &&
           signal->second.time < receipt.access.time();
  });
}

void Races::check_publishing(const Event& event, const Cell& cell, ShadowCell own) {
  const Space space = event.shadow.space;
  const auto is_received = [&](ShadowCell write) {
    const auto follows_it = [&](const GroupRaces::Receipt& receipt) {
      return receipt.address != 0 && receipt.address != event.access().address &&
             ordering_.is_plainly_before(receipt.access, own.item(), local_space) &&
             is_signalled(write, receipt, space);
    };
    return follows_it(group_->last_receipt) ||
           (own.item() < group_->receipts.size() && follows_it(group_->receipts[own.item()]));
  };
  const auto meet = [&](ShadowCell write) {
    if (write.time() == 0 || reported_ || !descriptor_of(write).is_strong() || !descriptor_of(write).writes()) return;
    if (is_received(write) && !is_before(write, own, space) && !has_observed(cell, write, own, space))
      report(write, own, event.access(), space,
             ", whose flag may arrive first, since it has no fence wide enough before it");
  };
  std::ranges::for_each(cell.others, meet);
  if (cell.more == nullptr) return;
  for (const Kind kind : {Kind::flag_write, Kind::atomic_write})
    std::ranges::for_each((*cell.more)[kind] | std::views::reverse | std::views::take(most_writers_judged), meet);
}

}  // namespace simgpu::sim
