#include "device/exchange.hpp"

#include <utility>

namespace simgpu::sim {

void Exchange::note(const CommandInfo& launch, const Allocation& allocation) {
  queue_ = launch.queue;
  ended_.learn(launch.clock);
  ended_.learn(launch.queue, launch.number - 1);
  touched_.insert(allocation.address);
  has_news_ = true;
}

void Exchange::end(const CommandInfo& launch) {
  touched_.clear();
  ended_.learn(launch.clock_at_end());
  has_news_ = true;
}

VectorClock Exchange::hear(const AddressSpace& addresses) {
  for (const std::uint64_t address : std::exchange(touched_, {})) {
    if (Allocation* allocation = addresses.allocation_in(addresses.slot_of(address))) allocation->visits.forget(queue_);
  }
  has_news_ = false;
  return std::exchange(ended_, {});
}

}  // namespace simgpu::sim
