#pragma once

#include <cstdint>
#include <unordered_map>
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
    Node location = 0;  ///< For a publication, the first one at its location.
    std::uint32_t search = 0;
    Node latest_reached = 0;  ///< Kept in a location's first publication.
  };

  Node add(Links links);
  void reach(Node node);

  std::vector<Links> nodes_{Links{}};
  std::pair<Node, Node> roots_{};
  std::uint32_t search_ = 1;
  std::vector<Node> reached_, locations_;
  std::size_t expanded_ = 0;
};

}  // namespace simgpu::sim
