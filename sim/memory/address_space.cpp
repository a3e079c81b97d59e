#include "memory/address_space.hpp"

#include <bit>

#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

/// A stale pointer finds an empty slot until this many more buffers have been freed.
constexpr std::size_t quarantine_length = 4096;
/// The last slot stays empty for small negative numbers.
constexpr std::size_t max_allocations = slot_count - 1 - AddressSpace::first_allocation_slot;

}  // namespace

void AddressSpace::add(Allocation& allocation) {
  if (!checked_) {
    allocation.address = std::bit_cast<std::uint64_t>(allocation.pages.data());
    return;
  }
  const bool full = allocations_.size() == max_allocations;
  if (full && quarantine_.empty()) {
    fail(Errc::out_of_memory, "a simulated device holds at most {} buffers at once", max_allocations);
  }
  std::size_t slot = first_allocation_slot + allocations_.size();
  if (full || quarantine_.size() > quarantine_length) {
    slot = quarantine_.front();
    quarantine_.pop_front();
    reuse(slot);
  } else {
    allocations_.emplace_back();
  }
  allocations_[slot - first_allocation_slot] = &allocation;
  allocation.address = base_of(slot) + (allocation.kind == Target::Kind::buffer ? alignment_ : 0);
  if (allocation.is_on_host) {
    allocation.address = std::bit_cast<std::uint64_t>(allocation.pages.data());
    place_on_host(allocation, slot);
  }
  regions()[slot] = {allocation.address, allocation.size, allocation.pages.data()};
}

void AddressSpace::reuse(std::size_t slot) {
  const auto range = on_host_.find(freed_.at(slot).address);
  if (range != on_host_.end() && range->second.slot == slot) on_host_.erase(range);
  freed_.erase(slot);
}

// What it overlaps has been freed.
void AddressSpace::place_on_host(const Allocation& allocation, std::size_t slot) {
  auto first = on_host_.lower_bound(allocation.address);
  if (first != on_host_.begin() && std::prev(first)->first + std::prev(first)->second.size > allocation.address)
    --first;
  on_host_.erase(first, on_host_.lower_bound(allocation.address + allocation.size));
  on_host_[allocation.address] = {allocation.size, slot};
}

std::size_t AddressSpace::slot_on_host(std::uint64_t address) const {
  constexpr std::uint64_t margin = 4096;
  const auto next = on_host_.upper_bound(address);
  if (next != on_host_.begin()) {
    const auto& [start, range] = *std::prev(next);
    if (address - start < range.size + margin) return range.slot;
  }
  return next != on_host_.end() && next->first - address <= margin ? next->second.slot : 0;
}

void AddressSpace::resize(Allocation& allocation, std::size_t size) {
  allocation.size = size;
  if (checked_) regions()[slot_of(allocation.address)].size = size;
}

void AddressSpace::remove(const Allocation& allocation) {
  if (!checked_) return;
  const std::size_t slot = slot_of(allocation.address);
  allocations_[slot - first_allocation_slot] = nullptr;
  regions()[slot] = {};
  quarantine_.push_back(slot);
  freed_[slot] = {allocation.address, allocation.buffer_id, allocation.name};
}

Target AddressSpace::freed_in(std::size_t slot) const {
  const auto& [address, id, name] = freed_.at(slot);
  return {.kind = Target::Kind::freed, .base = address, .buffer_id = id, .name = name};
}

std::vector<Allocation*> AddressSpace::allocations() const {
  std::vector<Allocation*> live = allocations_;
  std::erase(live, nullptr);
  return live;
}

Allocation* AddressSpace::allocation_in(std::size_t slot) const {
  return was_used(slot) ? allocations_[slot - first_allocation_slot] : nullptr;
}

bool AddressSpace::leaves_host_allocation(std::uint64_t root, std::uint64_t address) const {
  const Allocation* own = allocation_in(slot_of(root));
  return own != nullptr && own->is_on_host && root - own->address < own->size && address - own->address >= own->size;
}

std::byte* AddressSpace::translate(const Access& access, ItemIndex item) const {
  if (!checked_) return std::bit_cast<std::byte*>(access.address);
  const Region& region = regions()[slot_of(access.address)];
  const std::uint64_t offset = access.address - region.base;
  if (offset >= region.size || access.size > region.size - offset) return nullptr;
  return region.host + item * region.item_stride + offset;
}

}  // namespace simgpu::sim
