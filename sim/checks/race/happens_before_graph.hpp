#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace simgpu::sim {

/// Which releases have been acquired where, as a graph that only grows.
///
/// Vector clocks would be copied at every atomic, at a cost that grows with the square of the grid. Here acquiring is
/// at most one new record, and the graph is searched only when two accesses conflict.
class HappensBeforeGraph {
 public:
  /// One release sequence: the releases that a read of one address acquires together. 0 is none.
  using Location = std::uint32_t;

  /// All that its record and those that it reaches have acquired. The releases at one location share a record for as
  /// long as they bring nothing from elsewhere, so that a lock costs no memory here.
  struct Node {
    std::uint32_t record = 0;  ///< 0 has acquired nothing.
    std::uint32_t time = 0;    ///< Of the last release that it has acquired at the record's location.

    bool operator==(const Node&) const = default;
  };

  /// A node that has acquired both.
  Node join(Node a, Node b);
  Location add_location();
  /// The node that follows `last`, the latest at the location, when a release that passes `acquired` on is made there.
  Node release(Location location, Node last, Node acquired, std::uint32_t time);

  /// Begins to search from two nodes, or goes on if they are those of the last search.
  void search_from(Node a, Node b);
  /// Whether the search has reached that release, or a later one at its location.
  [[nodiscard]] bool has_reached(Location location, std::uint32_t time) const {
    return latest_reached_[location] >= time;
  }
  /// Widens the search. Returns false once there is nothing more to reach.
  bool search_further();

 private:
  struct Record {
    Node first, second;
    Location location = 0;  ///< Of releases.
  };

  std::uint32_t add(Record record);
  [[nodiscard]] bool share_location(Node a, Node b) const;
  /// Whether `last` plainly has all that `acquired` has.
  [[nodiscard]] bool covers(Node last, Node acquired) const;
  void reach(Node node);

  std::deque<Record> records_{Record{}};
  std::uint32_t last_join_ = 0;  // the work-items of a group often make the same one
  std::vector<bool> is_reached_{false};
  std::vector<std::uint32_t> latest_reached_{0};  // the time at each location
  std::pair<Node, Node> roots_{Node{0, 0}, Node{0, 0}};
  std::vector<std::uint32_t> reached_;
  std::size_t expanded_ = 0;
};

}  // namespace simgpu::sim
