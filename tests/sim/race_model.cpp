#include "sim/race_model.hpp"

#include <array>
#include <utility>

namespace simgpu::test::model {
namespace {

bool is_atomic(const Event& event) { return event.operation >= atomic_load && event.operation <= atomic_update; }
bool writes(const Event& event) {
  return event.operation == write || event.operation == atomic_store || event.operation == atomic_update;
}
bool observes(const Event& event) { return event.operation == atomic_load || event.operation == atomic_update; }
bool share_block(const Event& a, const Event& b) { return a.thread / block_threads == b.thread / block_threads; }

}  // namespace

Run::Run(std::vector<Event> events, std::vector<Sync> syncs)
    : events_(std::move(events)), syncs_(std::move(syncs)), before_(events_.size()), visible_(events_.size()) {
  for (std::size_t later = 0; later < events_.size(); ++later) {
    const Event& event = events_[later];
    const bool acquires = (event.order & acquire) != 0;
    for (std::size_t earlier = 0; earlier <= later; ++earlier) {
      if (earlier != later && !is_synchronized(earlier, later)) continue;
      if (earlier != later) before_[later] |= Set(before_[earlier]).set(earlier);
      if (!observes(events_[earlier])) continue;
      visible_[later] |= released_to(earlier, device);
      if (acquires && (earlier == later || event.operation == fence))
        before_[later] |= released_to(earlier, event.scope);
    }
  }
}

bool Run::is_synchronized(std::size_t earlier, std::size_t later) const {
  const Event& a = events_[earlier];
  const Event& b = events_[later];
  bool is_ordered = a.thread == b.thread && a.step < b.step;
  for (int between = a.step; between < b.step; ++between) {
    constexpr std::array together{1, block_threads, 32, 16};
    is_ordered |= a.thread / together.at(syncs_.at(between)) == b.thread / together.at(syncs_.at(between));
  }
  return is_ordered;
}

Run::Set Run::released_to(std::size_t reader, Scope scope) const {
  const Event& observer = events_[reader];
  Set released;
  for (std::size_t writer = reader; writer-- > 0;) {
    const Event& update = events_[writer];
    if (!is_atomic(update) || !writes(update) || update.address != observer.address) continue;
    for (std::size_t start = 0; start <= writer; ++start) {
      const Event& head = events_[start];
      const bool releases = (head.order & release) != 0 &&
                            (start == writer || (head.operation == fence && is_synchronized(start, writer)));
      const bool is_wide =
          head.scope == device && update.scope == device && observer.scope == device && scope == device;
      if (releases && (is_wide || share_block(update, observer))) released |= Set(before_[start]).set(start);
    }
    if (update.operation == atomic_store) break;  // a release sequence goes on through updates alone
  }
  return released;
}

bool Run::race(std::size_t earlier, std::size_t later) const {
  const Event& a = events_[earlier];
  const Event& b = events_[later];
  if (a.operation == fence || b.operation == fence) return false;
  if (a.address >= b.address + b.size || b.address >= a.address + a.size || (!writes(a) && !writes(b))) return false;
  if (is_atomic(a) && is_atomic(b) && (share_block(a, b) || (a.scope == device && b.scope == device))) return false;
  return !before_[later][earlier] && !(is_atomic(b) && visible_[later][earlier]);
}

}  // namespace simgpu::test::model
