#include "runtime/named_barriers.hpp"

#include <algorithm>

namespace simgpu::sim {

bool NamedBarriers::waits(std::size_t item) const {
  return std::ranges::any_of(barriers_,
                             [&](const auto& each) { return std::ranges::count(each.second.waiting, item) != 0; });
}

void NamedBarriers::complete(std::uint32_t number, const Items& items) {
  const std::vector<ItemIndex> waiting = std::move(barriers_.extract(number).mapped().waiting);
  items.listener.on_named_barrier(number, waiting);
  const auto votes = std::ranges::count_if(waiting, [&](ItemIndex item) { return items.mailboxes[item].value != 0; });
  const bool is_unsure =
      std::ranges::any_of(waiting, [&](ItemIndex item) { return items.mailboxes[item].value_shadow != 0; });
  for (const ItemIndex item : waiting) {
    items.mailboxes[item].result = votes;
    items.mailboxes[item].result_shadow = is_unsure ? ~std::uint64_t{0} : 0;
    items.released[item] = 1;
  }
}

bool NamedBarriers::release(const Items& items) {
  bool any = false;
  std::size_t live = 0;
  for (std::size_t first = 0; first < items.states.size(); first += warp_size) {
    std::vector<ItemIndex> lanes;
    for (std::size_t item = first; item < std::min(first + warp_size, items.states.size()); ++item) {
      if (items.states[item] != state_done) lanes.push_back(static_cast<ItemIndex>(item));
    }
    live += lanes.size();
    if (lanes.empty() || items.released[lanes.front()] != 0 || waits(lanes.front())) continue;
    const Mailbox& leader = items.mailboxes[lanes.front()];
    const auto operation_of = [&](ItemIndex item) { return items.sites[items.states[item]].operation; };
    const auto has_arrived = [&](ItemIndex item) {
      return (operation_of(item) == sync_named_barrier || operation_of(item) == sync_named_arrival) &&
             items.mailboxes[item].operand == leader.operand;
    };
    if (!std::ranges::all_of(lanes, has_arrived)) continue;
    Barrier& barrier = barriers_[leader.operand];
    for (const ItemIndex item : lanes) {
      items.listener.on_arrival(leader.operand, item);
      if (operation_of(item) == sync_named_barrier) {
        barrier.waiting.push_back(item);
      } else {
        items.released[item] = 1;
        any = true;
      }
    }
    barrier.arrived += warp_size;
    if (barrier.arrived < leader.mask) continue;
    complete(leader.operand, items);
    any = true;
  }
  // Those that have ended cannot hold up all the rest.
  const auto full = std::ranges::find(barriers_, live, [](const auto& each) { return each.second.waiting.size(); });
  if (any || full == barriers_.end()) return any;
  complete(full->first, items);
  return true;
}

}  // namespace simgpu::sim
