#pragma once

#include <cstdint>
#include <deque>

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
    std::uint32_t time = 0;  ///< Of the latest release that it has acquired, which is at the record's location if any.

    bool operator==(const Node&) const = default;
  };

  /// It names only earlier records. Those of one location are a chain, through `second`.
  struct Record {
    Node first, second;
    Location location = 0;  ///< Of releases.
  };

  /// A node that has acquired both.
  Node join(Node a, Node b);
  Location add_location() { return locations_++; }
  /// The node that follows `last`, the latest at the location, when a release that passes `acquired` on is made there.
  Node release(Location location, Node last, Node acquired, std::uint32_t time);

  [[nodiscard]] const std::deque<Record>& records() const { return records_; }
  [[nodiscard]] Location locations() const { return locations_; }

 private:
  std::uint32_t add(Record record);
  [[nodiscard]] bool share_location(Node a, Node b) const;
  /// Whether `last` plainly has all that `acquired` has.
  [[nodiscard]] bool covers(Node last, Node acquired) const;

  std::deque<Record> records_{Record{}};
  std::uint32_t last_join_ = 0;  // the work-items of a group often make the same one
  Location locations_ = 1;
};

}  // namespace simgpu::sim
