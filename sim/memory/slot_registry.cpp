#include "memory/slot_registry.hpp"

#include <algorithm>
#include <bitset>
#include <mutex>

#include "abi/addresses.hpp"

namespace simgpu::sim::slot_registry {
namespace {

std::mutex registry_mutex;
std::bitset<slot_count> taken;
std::array<std::size_t, arenas.size()> taken_from_start{};  // so many of each arena's first are known to be taken

}  // namespace

std::optional<std::size_t> take(std::size_t arena, std::size_t count) {
  const std::scoped_lock lock(registry_mutex);
  for (std::size_t& next = taken_from_start.at(arena); next < count; ++next) {
    const std::size_t slot = arenas.at(arena).first_slot + next;
    if (taken[slot]) continue;
    taken[slot] = true;
    return slot;
  }
  return std::nullopt;
}

void give_back(std::size_t slot) {
  const std::scoped_lock lock(registry_mutex);
  const std::size_t arena = arena_of(slot);
  taken[slot] = false;
  taken_from_start.at(arena) = std::min(taken_from_start.at(arena), slot - arenas.at(arena).first_slot);
}

bool is_taken(std::size_t slot) {
  const std::scoped_lock lock(registry_mutex);
  return taken[slot];
}

}  // namespace simgpu::sim::slot_registry
