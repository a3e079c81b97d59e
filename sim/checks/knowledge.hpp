#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace simgpu::sim {

/// Who has heard of whom through atomics, as a graph that only grows.
///
/// Vector clocks would be copied at every atomic, at a cost that grows with the square of the grid. Here hearing is one
/// new node, and the graph is searched only when two accesses conflict.
class Knowledge {
 public:
  /// All that it and the nodes that it reaches have heard. Node 0 has heard nothing.
  using Node = std::uint32_t;

  /// A node that has heard both.
  Node join(Node a, Node b);
  /// The node that follows `last`, the latest at one atomic location, when a work-item that has `heard` publishes
  /// there.
  Node publish(Node last, Node heard);

  /// Begins to search from two nodes, or goes on if they are those of the last search.
  void search_from(Node a, Node b);
  /// Whether the search has reached that publication, or a later one at its location.
  [[nodiscard]] bool has_reached(Node publication) const;
  /// Widens the search. Returns false once there is nothing more to reach.
  bool search_further();

 private:
  struct Links {
    Node first = 0, second = 0;
    std::uint32_t location = 0;  ///< For a publication, its location's number, from 1.
  };

  Node add(Links links);
  void reach(Node node);

  std::deque<Links> nodes_{Links{}};
  std::vector<bool> is_reached_{false};
  std::vector<Node> latest_reached_{0};  // at each location
  std::pair<Node, Node> roots_{};
  std::vector<Node> reached_;
  std::size_t expanded_ = 0;
};

}  // namespace simgpu::sim
