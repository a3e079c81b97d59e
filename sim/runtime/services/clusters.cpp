// The services for clusters. `ClusterMemory` explains them.
#include <bit>

#include "memory/cluster_memory.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {

void* service::cluster_barrier(Call& call) {
  return std::bit_cast<void*>(call.worker.group().memory.cluster->barrier());
}

/// Returns how often the work-item has arrived.
std::uint32_t service::count_arrivals(Call& call, std::uint32_t added) { return call.work_item().arrivals += added; }

/// A program may compute the address in a group that there is not, so long as it leaves that alone.
void* service::map_shared(Call& call, std::uint64_t address, std::uint32_t rank) {
  const ClusterMemory& cluster = *call.worker.group().memory.cluster;
  const auto array = cluster.array_at(address);
  if (!array || rank >= cluster.groups()) return std::bit_cast<void*>(base_of(reported_slot));
  return std::bit_cast<void*>(address - cluster.address_of(*array) + cluster.address_of({rank, array->variable}));
}

std::uint32_t service::rank_of(Call& call, std::uint64_t address) {
  const GroupMemory& group = call.worker.group().memory;
  const auto array = group.cluster->array_at(address);
  return static_cast<std::uint32_t>(array ? array->rank : group.rank);
}

}  // namespace simgpu::sim
