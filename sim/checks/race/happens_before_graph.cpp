#include "checks/race/happens_before_graph.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace simgpu::sim {

std::uint32_t HappensBeforeGraph::add(Record record) {
  constexpr std::size_t max_records = std::size_t{1} << 28;
  if (records_.size() == max_records) {
    fail(Errc::out_of_memory,
         "the race check follows at most {} fenced atomics in a launch; use a smaller one, or the checks all,-race",
         max_records);
  }
  records_.push_back(record);
  return static_cast<std::uint32_t>(records_.size() - 1);
}

bool HappensBeforeGraph::share_location(Node a, Node b) const {
  return records_[a.record].location != 0 && records_[a.record].location == records_[b.record].location;
}

HappensBeforeGraph::Node HappensBeforeGraph::join(Node a, Node b) {
  if (b.record == 0 || a == b || records_[a.record].second == b) return a;
  if (share_location(a, b)) return a.time > b.time ? a : b;
  if (a.record == 0 || covers(b, a)) return b;
  if (records_[last_join_].first != a || records_[last_join_].second != b) last_join_ = add({a, b});
  return {last_join_, std::max(a.time, b.time)};
}

bool HappensBeforeGraph::covers(Node last, Node acquired) const {
  return acquired.record == 0 || share_location(last, acquired) || records_[last.record].first == acquired;
}

HappensBeforeGraph::Node HappensBeforeGraph::release(Location location, Node last, Node acquired, std::uint32_t time) {
  require(last.record == 0 || (records_[last.record].location == location && last.time <= time),
          "a release follows the last one at its location");
  return {last.record != 0 && covers(last, acquired) ? last.record : add({acquired, last, location}), time};
}

}  // namespace simgpu::sim
