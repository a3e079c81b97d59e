#include "checks/knowledge.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace simgpu::sim {

Knowledge::Node Knowledge::add(Links links) {
  constexpr std::size_t max_nodes = std::size_t{1} << 28;
  if (nodes_.size() == max_nodes) {
    fail(Errc::out_of_memory,
         "the race check follows at most {} fenced atomics in a launch; use a smaller one, or the checks all,-race",
         max_nodes);
  }
  nodes_.push_back(links);
  is_reached_.push_back(false);
  return static_cast<Node>(nodes_.size() - 1);
}

Knowledge::Node Knowledge::join(Node a, Node b) {
  if (b == 0 || a == b || nodes_[a].second == b) return a;
  return a == 0 ? b : add({a, b});
}

Knowledge::Node Knowledge::publish(Node last, Node heard) {
  if (last == 0) latest_reached_.push_back(0);
  return add({heard, last, last != 0 ? nodes_[last].location : static_cast<std::uint32_t>(latest_reached_.size() - 1)});
}

void Knowledge::search_from(Node a, Node b) {
  if (roots_ == std::pair(a, b)) return;
  roots_ = {a, b};
  for (const Node node : reached_) {
    is_reached_[node] = false;
    latest_reached_[nodes_[node].location] = 0;
  }
  reached_.clear();
  expanded_ = 0;
  reach(a);
  reach(b);
}

void Knowledge::reach(Node node) {
  if (node == 0 || is_reached_[node]) return;
  is_reached_[node] = true;
  reached_.push_back(node);
  Node& latest = latest_reached_[nodes_[node].location];
  latest = std::max(latest, node);
}

bool Knowledge::has_reached(Node publication) const {
  return latest_reached_[nodes_[publication].location] >= publication;
}

// Breadth first, since what a work-item needs was nearly always published where it has just looked.
bool Knowledge::search_further() {
  if (expanded_ == reached_.size()) return false;
  for (const std::size_t goal = 2 * expanded_ + 1; expanded_ < std::min(goal, reached_.size()); ++expanded_) {
    const Links links = nodes_[reached_[expanded_]];
    reach(links.second);
    reach(links.first);
  }
  return true;
}

}  // namespace simgpu::sim
