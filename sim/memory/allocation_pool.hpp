#pragma once

#include <deque>
#include <map>
#include <vector>

#include "memory/address_space.hpp"

namespace simgpu::sim {

/// The allocations that begin and end within a launch: blocks of the heap, and the local arrays of a cluster.
///
/// Compiled code may still have the host's address of one that has ended, so none is destroyed while the device is
/// open. It waits in a quarantine, where each access is a finding, and then serves a later request.
class AllocationPool {
 public:
  explicit AllocationPool(AddressSpace& addresses) : addresses_(addresses) {}

  /// Its bytes are uninitialised.
  Allocation& take(Target::Kind kind, std::size_t bytes, std::uint32_t skew = 0);
  void give_back(Allocation& allocation);
  static void set_ended(Allocation& allocation, bool has_ended);

 private:
  AddressSpace& addresses_;
  std::deque<Allocation> all_;
  std::deque<Allocation*> quarantine_;
  std::size_t quarantined_bytes_ = 0;
  std::map<std::pair<std::size_t, std::uint32_t>, std::vector<Allocation*>> spare_;  // by capacity and skew
};

}  // namespace simgpu::sim
