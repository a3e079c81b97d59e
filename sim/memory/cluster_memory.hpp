#pragma once

#include <optional>
#include <vector>

#include "memory/launch_memory.hpp"

namespace simgpu::sim {

/// What the groups of one cluster share.
///
/// Each may reach the local arrays of the others. So those are allocations with addresses of their own, and the checks
/// treat them as they do global memory. An array lives from its group's start to its end.
///
/// The barrier is three words, which the PTX table's code uses. An arrival releases one of the first two, by turns, and
/// a wait acquires it. Between them, the wait polls the third: how often every work-item has arrived, unless it has
/// ended.
class ClusterMemory {
 public:
  struct Place {
    std::size_t rank, variable;
  };

  ClusterMemory(const Job& job, const LaunchMemory& launch, std::size_t groups);
  ClusterMemory(const ClusterMemory&) = delete;
  ClusterMemory& operator=(const ClusterMemory&) = delete;
  ~ClusterMemory();

  [[nodiscard]] std::size_t groups() const { return arrivals_.size(); }
  [[nodiscard]] std::uint64_t barrier() const { return barrier_.address; }
  [[nodiscard]] std::uint64_t address_of(Place array) const {
    return arrays_[array.rank * variables_ + array.variable]->address;
  }
  /// The array that the address is in, or has strayed from.
  [[nodiscard]] std::optional<Place> array_at(std::uint64_t address) const;

  void set_running(std::size_t rank, bool is_running);
  /// `count` is the least among those of the group's work-items that have not ended.
  void set_arrivals(std::size_t rank, std::uint32_t count);

 private:
  const Job& job_;
  std::size_t variables_;
  std::vector<Allocation*> arrays_;  // of each group, and null for a variable that is not local
  Allocation& barrier_;
  std::vector<std::uint32_t> arrivals_;
};

}  // namespace simgpu::sim
