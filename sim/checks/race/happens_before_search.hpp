#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "checks/race/happens_before_graph.hpp"

namespace simgpu::sim {

/// Finds the releases that a work-item has acquired, no further than a question needs.
///
/// It expands the record with the latest release first, and so can stop at the time of the access in question. That
/// still leaves most of the graph to search for an old access, when every work-item passes through one location, such
/// as a container's count. Once searches have cost several times the graph's size, the longest such chain becomes the
/// hub. An index notes at which of the hub's records each other record and release was first reached, and grows with
/// the chain at a constant cost for each record. A search that meets the hub then expands only what the hub lacked.
class HappensBeforeSearch {
 public:
  using Node = HappensBeforeGraph::Node;
  using Location = HappensBeforeGraph::Location;

  explicit HappensBeforeSearch(const HappensBeforeGraph& graph) : graph_(graph) {}

  /// Begins to search from two nodes, or goes on if they are those of the last search.
  void start(Node a, Node b);
  /// Whether the search has reached that release, or a later one at its location.
  [[nodiscard]] bool has_reached(Location location, std::uint32_t time) const;
  /// Widens the search. Returns false once no release later than `after` is left to reach.
  bool widen(std::uint64_t after);
  /// How many records all searches have expanded.
  [[nodiscard]] std::size_t cost() const { return cost_; }

 private:
  struct Hub {
    /// The hub's record, and the later release at one location that it is the first to reach.
    struct Step {
      std::uint32_t record, time;
    };

    Location location = 0;
    std::vector<std::uint32_t> first_reached{};  ///< By record: the first of the hub's that reaches it, or 0.
    std::vector<std::vector<Step>> steps{};      ///< By location.
  };

  void reach(Node node);
  void choose_hub();
  /// Extends the index along the hub's chain, as far as this record of it.
  void index_to(std::uint32_t last);
  [[nodiscard]] bool hub_has(std::uint32_t record) const;

  const HappensBeforeGraph& graph_;
  std::pair<Node, Node> roots_{};
  std::vector<bool> is_reached_;                                   // by record
  std::vector<std::uint32_t> latest_reached_;                      // the time at each location
  std::vector<std::uint32_t> reached_;                             // to undo those two
  std::vector<std::pair<std::uint32_t, std::uint32_t>> frontier_;  // a heap of records, by their latest release
  std::size_t expanded_ = 0, cost_ = 0, cost_at_choice_ = 0;
  Hub hub_;
  std::uint32_t hub_reached_ = 0;  // the last of its records that this search has reached
};

}  // namespace simgpu::sim
