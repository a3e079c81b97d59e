#include "device/notifications.hpp"

namespace simgpu::sim {

// Each call of the host's looks at all that are unheard, so the oldest of many counts as heard.
void Notifications::add(VectorClock ended, std::shared_ptr<FlagWatch> watch) {
  constexpr std::size_t most_unheard = 64;
  if (unheard_.size() >= most_unheard && unheard_.front().watch) unheard_.front().watch->give_up();
  unheard_.push_back({std::move(ended), std::move(watch)});
}

VectorClock Notifications::all() const {
  VectorClock clock;
  for (const Notification& each : unheard_) clock.learn(each.ended);
  return clock;
}

void Notifications::hear(VectorClock& host) {
  std::erase_if(unheard_, [&](const Notification& each) {
    if (!each.watch || each.watch->may_be_seen()) host.learn(each.ended);
    return host.knows(each.ended);
  });
}

Notifications::Watches Notifications::watches_for(std::uint64_t queue, std::uint64_t number) const {
  Watches watches;
  for (const auto& [ended, watch] : unheard_) {
    if (watch && ended.knows(queue, number)) watches.push_back(watch);
  }
  return watches;
}

}  // namespace simgpu::sim
