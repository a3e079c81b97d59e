#include "runtime/warp.hpp"

#include <algorithm>
#include <bit>

#include "abi/sync_operation.h"

namespace simgpu::sim {
namespace {

using Lanes = std::uint32_t;

template <class Visit>
void for_each_lane(Lanes lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

template <class Test>
Lanes lanes_where(Lanes lanes, const Test& test) {
  Lanes found = 0;
  for_each_lane(lanes, [&](unsigned lane) { found |= static_cast<Lanes>(test(lane)) << lane; });
  return found;
}

std::uint64_t combine(std::uint32_t operation, std::uint64_t a, std::uint64_t b) {
  const bool less = static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
  switch (operation) {
    case sync_add: return a + b;
    case sync_min: return less ? a : b;
    case sync_max: return less ? b : a;
    case sync_and: return a & b;
    case sync_or: return a | b;
    default: return a ^ b;
  }
}

void complete(std::uint32_t operation, Lanes lanes, std::span<Mailbox> boxes) {
  const Lanes undefined = lanes_where(lanes, [&](unsigned lane) { return boxes[lane].value_shadow != 0; });
  const std::uint64_t shadow = operation == sync_ballot || undefined == 0 ? undefined : ~std::uint64_t{0};
  for_each_lane(lanes, [&](unsigned lane) { boxes[lane].result_shadow = shadow; });
  const auto give_all = [&](std::uint64_t result) {
    for_each_lane(lanes, [&](unsigned lane) { boxes[lane].result = result; });
  };
  switch (operation) {
    case sync_warp: break;
    case sync_active_mask:
    case sync_converge: give_all(lanes); break;
    case sync_ballot: give_all(lanes_where(lanes, [&](unsigned lane) { return boxes[lane].value != 0; })); break;
    case sync_shuffle:
      for_each_lane(lanes, [&](unsigned lane) {
        const unsigned source = boxes[lane].operand;
        Mailbox& box = boxes[lane];
        box.source_is_absent = source >= warp_size || (lanes >> source & 1) == 0;
        box.result = box.source_is_absent ? box.value : boxes[source].value;
        box.result_shadow = box.source_is_absent ? ~std::uint64_t{0} : boxes[source].value_shadow;
      });
      break;
    case sync_match:
      for_each_lane(lanes, [&](unsigned lane) {
        const Lanes peers = lanes_where(lanes, [&](unsigned other) { return boxes[other].value == boxes[lane].value; });
        boxes[lane].result = std::uint64_t{lanes} << 32 | peers;
      });
      break;
    default: {
      std::uint64_t total = boxes[std::countr_zero(lanes)].value;
      for_each_lane(lanes & (lanes - 1), [&](unsigned lane) { total = combine(operation, total, boxes[lane].value); });
      give_all(total);
    }
  }
}

/// Of the lanes that wait to converge, those at the least rank go on.
Lanes converge(Lanes waiting, std::span<Mailbox> boxes) {
  std::uint64_t least = UINT64_MAX;
  for_each_lane(waiting, [&](unsigned lane) { least = std::min(least, boxes[lane].value); });
  const Lanes lanes = lanes_where(waiting, [&](unsigned lane) { return boxes[lane].value == least; });
  complete(sync_converge, lanes, boxes);
  return lanes;
}

}  // namespace

bool shuffle_whole_warps(std::span<Mailbox> boxes) {
  Lanes common = ~Lanes{0};
  for (const Mailbox& box : boxes) common &= box.operand < warp_size ? box.mask : 0;
  if (common != ~Lanes{0} || boxes.size() % warp_size != 0) return false;
  for (std::size_t item = 0; item < boxes.size(); ++item) {
    Mailbox& box = boxes[item];
    const Mailbox& source = boxes[item - item % warp_size + box.operand];
    box.source_is_absent = false;
    box.result = source.value;
    box.result_shadow = source.value_shadow;
  }
  return true;
}

std::uint32_t release_lanes(const Warp& warp) {
  const Lanes present = ~Lanes{0} >> (warp_size - warp.states.size());
  const Lanes live = lanes_where(present, [&](unsigned lane) { return warp.states[lane] != state_done; });
  const auto operation_of = [&](unsigned lane) { return warp.sites[warp.states[lane]].operation; };

  Lanes released = 0;
  Lanes waiting = lanes_where(live, [&](unsigned lane) { return operation_of(lane) >= sync_warp; });
  while (waiting != 0) {
    const auto first = static_cast<unsigned>(std::countr_zero(waiting));
    const std::uint32_t operation = operation_of(first);
    const Lanes mask = warp.mailboxes[first].mask;
    const Lanes arrived = lanes_where(
        waiting, [&](unsigned lane) { return warp.mailboxes[lane].mask == mask && operation_of(lane) == operation; });
    waiting &= ~arrived;
    if ((mask & live & ~arrived) != 0 && (arrived & ~mask) == 0) continue;
    warp.listener.on_warp_operation(warp.first, warp.states, arrived, mask);
    complete(operation, arrived, warp.mailboxes);
    released |= arrived;
  }
  if (released != 0) return released;

  // Preemption alone does not part a warp.
  if (lanes_where(live, [&](unsigned lane) { return operation_of(lane) == sync_preempted; }) != 0) return 0;
  if (const Lanes meeting = lanes_where(live, [&](unsigned lane) { return operation_of(lane) == sync_converge; })) {
    const bool polls = lanes_where(live, [&](unsigned lane) { return operation_of(lane) == sync_yield; }) != 0;
    return polls ? 0 : converge(meeting, warp.mailboxes);
  }
  // Serving the earliest place first lets lanes that are behind catch up. Nothing promises that those which have taken
  // different branches meet again, so they do not.
  const Lanes asking = lanes_where(live, [&](unsigned lane) { return operation_of(lane) == sync_active_mask; });
  if (asking == 0) return 0;
  auto earliest = static_cast<unsigned>(std::countr_zero(asking));
  for_each_lane(asking, [&](unsigned lane) { earliest = warp.states[lane] < warp.states[earliest] ? lane : earliest; });
  released = lanes_where(asking, [&](unsigned lane) {
    return warp.states[lane] == warp.states[earliest] && warp.mailboxes[lane].value == warp.mailboxes[earliest].value;
  });
  complete(sync_active_mask, released, warp.mailboxes);
  return released;
}

}  // namespace simgpu::sim
