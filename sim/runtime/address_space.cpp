#include "runtime/address_space.hpp"

#include <bit>

#include "core/fail.hpp"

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
    freed_.erase(slot);
  } else {
    allocations_.emplace_back();
  }
  allocations_[slot - first_allocation_slot] = &allocation;
  allocation.address = base_of(slot) + (allocation.kind == Target::Kind::buffer ? alignment_ : 0);
  regions()[slot] = {allocation.address, allocation.size, allocation.pages.data()};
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
  freed_[slot] = {allocation.buffer_id, allocation.name};
}

Target AddressSpace::freed_in(std::size_t slot) const {
  const auto& [id, name] = freed_.at(slot);
  return {
      .kind = Target::Kind::freed, .base = base_of(slot) + (id != 0 ? alignment_ : 0), .buffer_id = id, .name = name};
}

std::vector<Allocation*> AddressSpace::allocations() const {
  std::vector<Allocation*> live = allocations_;
  std::erase(live, nullptr);
  return live;
}

Allocation* AddressSpace::allocation_in(std::size_t slot) const {
  return was_used(slot) ? allocations_[slot - first_allocation_slot] : nullptr;
}

std::byte* AddressSpace::translate(const Access& access, ItemIndex item) const {
  if (!checked_) return std::bit_cast<std::byte*>(access.address);
  const Region& region = regions()[slot_of(access.address)];
  const std::uint64_t offset = access.address - region.base;
  if (offset >= region.size || access.size > region.size - offset) return nullptr;
  return region.host + item * region.item_stride + offset;
}

}  // namespace simgpu::sim
