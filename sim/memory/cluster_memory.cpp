#include "memory/cluster_memory.hpp"

#include <algorithm>
#include <cstring>

#include "memory/allocation_pool.hpp"
#include "runtime/prepare_allocations.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t barrier_bytes = 3 * sizeof(std::uint32_t);

}  // namespace

ClusterMemory::ClusterMemory(const Job& job, const LaunchMemory& launch, std::size_t groups)
    : job_(job),
      variables_(job.image.variables.size()),
      arrays_(groups * variables_),
      barrier_(job.pool.take(Target::Kind::local, barrier_bytes)),
      arrivals_(groups) {
  std::memset(barrier_.pages.data(), 0, barrier_bytes);
  barrier_.definedness.set(barrier_.pages.size(), {}, {barrier_bytes}, true);
  prepare_pooled(job, barrier_);
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const Variable& variable = job.image.variables[i % variables_];
    if (!variable.is_local()) continue;
    Allocation& array = job.pool.take(Target::Kind::local, launch.placements()[i % variables_].size, variable.skew);
    array.name = variable.name;
    array.element = variable.element;
    array.has_ended = true;
    prepare_pooled(job, array, variable.usage);
    arrays_[i] = &array;
  }
}

ClusterMemory::~ClusterMemory() {
  job_.pool.give_back(barrier_);
  for (Allocation* array : arrays_) {
    if (array != nullptr) job_.pool.give_back(*array);
  }
}

std::optional<ClusterMemory::Place> ClusterMemory::array_at(std::uint64_t address) const {
  const auto found = std::ranges::find_if(arrays_, [&, slot = virtual_slot_of(address)](const Allocation* array) {
    return array != nullptr && (array->slot == slot || address - array->address <= array->size);
  });
  if (found == arrays_.end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(found - arrays_.begin());
  return Place{index / variables_, index % variables_};
}

void ClusterMemory::set_running(std::size_t rank, bool is_running) {
  for (Allocation* array : std::span(arrays_).subspan(rank * variables_, variables_)) {
    if (array != nullptr) AllocationPool::set_ended(*array, !is_running);
  }
}

void ClusterMemory::set_arrivals(std::size_t rank, std::uint32_t count) {
  arrivals_[rank] = count;
  barrier_.pages.as<std::uint32_t>()[2] = std::ranges::min(arrivals_);
}

}  // namespace simgpu::sim
