#include "checks/race/happens_before_search.hpp"

#include <algorithm>

namespace simgpu::sim {

void HappensBeforeSearch::start(Node a, Node b) {
  is_reached_.resize(graph_.records().size());
  latest_reached_.resize(graph_.locations());
  if (roots_ == std::pair(a, b)) return;
  roots_ = {a, b};
  if (cost_ - cost_at_choice_ > 4 * graph_.records().size()) choose_hub();
  for (const std::uint32_t record : reached_) {
    is_reached_[record] = false;
    latest_reached_[graph_.records()[record].location] = 0;
  }
  reached_.clear();
  frontier_.clear();
  expanded_ = hub_reached_ = 0;
  reach(a);
  reach(b);
}

bool HappensBeforeSearch::has_reached(Location location, std::uint32_t time) const {
  if (latest_reached_[location] >= time) return true;
  if (hub_reached_ == 0 || location >= hub_.steps.size()) return false;
  const auto& steps = hub_.steps[location];
  const auto step = std::ranges::lower_bound(steps, time, {}, &Hub::Step::time);
  return step != steps.end() && step->record <= hub_reached_;
}

// Each call doubles the search, since the caller's test costs more than a record does.
bool HappensBeforeSearch::widen(std::uint64_t after) {
  const std::size_t before = expanded_;
  while (expanded_ <= 2 * before && !frontier_.empty() && frontier_.front().first > after) {
    std::ranges::pop_heap(frontier_);
    const std::uint32_t record = frontier_.back().second;
    frontier_.pop_back();
    if (hub_has(record)) continue;
    ++expanded_;
    reach(graph_.records()[record].first);
    reach(graph_.records()[record].second);
  }
  cost_ += expanded_ - before;
  return expanded_ != before;
}

void HappensBeforeSearch::reach(Node node) {
  if (node.record == 0) return;
  const auto& [first, second, location] = graph_.records()[node.record];
  latest_reached_[location] = std::max(latest_reached_[location], node.time);
  if (is_reached_[node.record]) return;
  is_reached_[node.record] = true;
  reached_.push_back(node.record);
  if (location != 0 && location == hub_.location) {
    index_to(node.record);
    hub_reached_ = std::max(hub_reached_, node.record);
  } else {
    frontier_.emplace_back(std::max(first.time, second.time), node.record);
    std::ranges::push_heap(frontier_);
  }
}

// Only a location that the last search met can shorten searches like it.
void HappensBeforeSearch::choose_hub() {
  cost_at_choice_ = cost_;
  std::vector<std::uint32_t> lengths(graph_.locations());
  for (const HappensBeforeGraph::Record& record : graph_.records()) {
    if (record.location != 0 && latest_reached_[record.location] != 0) ++lengths[record.location];
  }
  const auto longest = static_cast<Location>(std::ranges::max_element(lengths) - lengths.begin());
  if (lengths[longest] > lengths[hub_.location]) hub_ = {longest};
}

void HappensBeforeSearch::index_to(std::uint32_t last) {
  const auto& records = graph_.records();
  hub_.first_reached.resize(records.size());
  hub_.steps.resize(graph_.locations());
  std::vector<std::uint32_t> chain;
  for (; last != 0 && hub_.first_reached[last] == 0; last = records[last].second.record) chain.push_back(last);
  for (; !chain.empty(); chain.pop_back()) {
    const std::uint32_t link = chain.back();
    hub_.first_reached[link] = link;
    for (std::vector<std::uint32_t> pending{link}; !pending.empty();) {
      const HappensBeforeGraph::Record& record = records[pending.back()];
      pending.pop_back();
      for (const Node node : {record.first, record.second}) {
        if (node.record == 0) continue;
        const Location location = records[node.record].location;
        auto& steps = hub_.steps[location];
        if (location != 0 && (steps.empty() || steps.back().time < node.time)) steps.push_back({link, node.time});
        if (hub_.first_reached[node.record] != 0) continue;
        hub_.first_reached[node.record] = link;
        pending.push_back(node.record);
      }
    }
  }
}

bool HappensBeforeSearch::hub_has(std::uint32_t record) const {
  return hub_reached_ != 0 && record < hub_.first_reached.size() && hub_.first_reached[record] != 0 &&
         hub_.first_reached[record] <= hub_reached_;
}

}  // namespace simgpu::sim
