#include "checks/knowledge.hpp"

#include <algorithm>
#include <limits>
#include <utility>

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
  return static_cast<Node>(nodes_.size() - 1);
}

Knowledge::Node Knowledge::join(Node a, Node b) {
  if (b == 0 || a == b || nodes_[a].second == b) return a;
  return a == 0 ? b : add({a, b});
}

Knowledge::Node Knowledge::publish(Node last, Node heard) {
  return add({heard, last, last != 0 ? nodes_[last].location : static_cast<Node>(nodes_.size())});
}

void Knowledge::search_from(Node a, Node b) {
  if (roots_ == std::pair(a, b)) return;
  roots_ = {a, b};
  ++search_;
  for (const Node location : locations_) nodes_[location].latest_reached = 0;
  locations_.clear();
  reached_.clear();
  expanded_ = 0;
  reach(a);
  reach(b);
}

void Knowledge::reach(Node node) {
  if (node == 0 || std::exchange(nodes_[node].search, search_) == search_) return;
  reached_.push_back(node);
  const Node location = nodes_[node].location;
  if (location == 0) return;
  if (nodes_[location].latest_reached == 0) locations_.push_back(location);
  nodes_[location].latest_reached = std::max(nodes_[location].latest_reached, node);
}

bool Knowledge::has_reached(Node publication) const {
  return nodes_[nodes_[publication].location].latest_reached >= publication;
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
