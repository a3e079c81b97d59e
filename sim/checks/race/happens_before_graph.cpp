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
  is_reached_.push_back(false);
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
  return {last_join_};
}

bool HappensBeforeGraph::covers(Node last, Node acquired) const {
  return acquired.record == 0 || share_location(last, acquired) || records_[last.record].first == acquired;
}

HappensBeforeGraph::Location HappensBeforeGraph::add_location() {
  latest_reached_.push_back(0);
  return static_cast<Location>(latest_reached_.size() - 1);
}

HappensBeforeGraph::Node HappensBeforeGraph::release(Location location, Node last, Node acquired, std::uint32_t time) {
  require(last.record == 0 || (records_[last.record].location == location && last.time <= time),
          "a release follows the last one at its location");
  return {last.record != 0 && covers(last, acquired) ? last.record : add({acquired, last, location}), time};
}

void HappensBeforeGraph::search_from(Node a, Node b) {
  if (roots_ == std::pair(a, b)) return;
  roots_ = {a, b};
  for (const std::uint32_t record : reached_) {
    is_reached_[record] = false;
    latest_reached_[records_[record].location] = 0;
  }
  reached_.clear();
  expanded_ = 0;
  reach(a);
  reach(b);
}

void HappensBeforeGraph::reach(Node node) {
  if (node.record == 0) return;
  std::uint32_t& latest = latest_reached_[records_[node.record].location];
  latest = std::max(latest, node.time);
  if (is_reached_[node.record]) return;
  is_reached_[node.record] = true;
  reached_.push_back(node.record);
}

// Breadth first, since what a work-item needs was nearly always released where it has just looked.
bool HappensBeforeGraph::search_further() {
  if (expanded_ == reached_.size()) return false;
  for (const std::size_t goal = 2 * expanded_ + 1; expanded_ < std::min(goal, reached_.size()); ++expanded_) {
    const Record record = records_[reached_[expanded_]];
    reach(record.second);
    reach(record.first);
  }
  return true;
}

}  // namespace simgpu::sim
