#include "memory/address_space.hpp"

#include <algorithm>
#include <bit>

#include "memory/slot_registry.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

/// A stale pointer finds an empty slot until this many more buffers have been freed.
constexpr std::size_t quarantine_length = 4096;
/// Small allocations begin here, with a GiB each, and move on to smaller slots as they become many.
constexpr std::size_t roomy_arena = 4;

}  // namespace

AddressSpace::AddressSpace(bool checked, std::size_t alignment)
    : checked_(checked),
      alignment_(alignment),
      table_(checked ? slot_count * sizeof(Region) : 0),
      index_(slot_count * sizeof(void*)) {}

AddressSpace::~AddressSpace() { std::ranges::for_each(slots_, slot_registry::give_back); }

bool AddressSpace::is_another_devices(std::uint64_t address) const {
  const std::size_t slot = virtual_slot_of(address);
  return !was_used(slot) && slot_registry::is_taken(slot);
}

std::optional<std::size_t> AddressSpace::take_slot_in(std::size_t arena, std::size_t count, std::size_t kept) {
  std::deque<std::size_t>& quarantine = quarantines_.at(arena);
  if (quarantine.size() <= kept) {
    const auto fresh = slot_registry::take(arena, count);
    if (fresh) index_.as<Record*>()[slots_.emplace_back(*fresh)] = &records_.emplace_back();
    return fresh;
  }
  const std::size_t slot = quarantine.front();
  quarantine.pop_front();
  const auto range = on_host_.find(record(slot).address);
  if (range != on_host_.end() && range->second == slot) on_host_.erase(range);
  return slot;
}

std::size_t AddressSpace::take_slot(const Allocation& allocation) {
  const bool is_virtual = checked_ && !allocation.has_host_address();
  const std::size_t bytes = is_virtual ? std::max(allocation.pages.size(), 24 * alignment_) : 0;
  std::size_t least = 1;
  while (bytes > arenas.at(least).most_bytes()) ++least;
  // Half of each arena is kept for those that fit in no smaller slot.
  for (std::size_t arena = is_virtual && !allocation.is_pooled() ? roomy_arena : 0; arena > least; --arena) {
    if (const auto slot = take_slot_in(arena, arenas.at(arena).slots() / 2, quarantine_length)) return *slot;
  }
  for (std::size_t arena = least; arena < arenas.size(); ++arena) {
    const std::size_t slots = arenas.at(arena).slots();
    for (const std::size_t kept : {std::min(quarantine_length, slots / 4), std::size_t{0}}) {
      if (const auto slot = take_slot_in(arena, slots, kept)) return *slot;
    }
  }
  fail(Errc::out_of_memory, "simulated devices hold at most {} allocations of {} bytes at once",
       slot_count - arenas.at(least).first_slot, allocation.size);
}

void AddressSpace::add(Allocation& allocation) {
  const bool is_virtual = checked_ && !allocation.has_host_address();
  const auto host = allocation.alias != 0 ? allocation.alias : std::bit_cast<std::uint64_t>(allocation.pages.data());
  if (!is_virtual && virtual_slot_of(host) != 0)
    fail(Errc::unsupported, "the host's memory at {:#x} is among the addresses of the simulated device", host);
  const std::size_t slot = allocation.slot = take_slot(allocation);
  const std::uint64_t skew = allocation.kind == Target::Kind::buffer ? alignment_ : allocation.skew;
  allocation.address = is_virtual ? round_up(base_of(slot), 2 * alignment_) + skew : host;
  record(slot) = {&allocation, allocation.address, allocation.size, allocation.buffer_id, allocation.name};
  living_.emplace(allocation.serial = ++serials_, &allocation);
  if (!is_virtual) place_on_host(slot);
  if (checked_) regions()[slot] = {allocation.address, allocation.size, allocation.pages.data()};
}

// What it overlaps has been freed.
void AddressSpace::place_on_host(std::size_t slot) {
  const Record& placed = record(slot);
  auto first = on_host_.lower_bound(placed.address);
  if (first != on_host_.begin() && std::prev(first)->first + record(std::prev(first)->second).size > placed.address)
    --first;
  on_host_.erase(first, on_host_.lower_bound(placed.address + placed.size));
  on_host_[placed.address] = slot;
}

std::size_t AddressSpace::slot_on_host(std::uint64_t address, std::size_t least_margin) const {
  const auto margin_of = [&](std::size_t slot) { return std::max(record(slot).margin, least_margin); };
  const auto next = on_host_.upper_bound(address);
  if (next != on_host_.begin()) {
    const auto& [start, slot] = *std::prev(next);
    if (address - start < record(slot).size + margin_of(slot)) return slot;
  }
  return next != on_host_.end() && next->first - address <= margin_of(next->second) ? next->second : 0;
}

std::size_t AddressSpace::owner_of(std::uint64_t address) const {
  const std::size_t slot = virtual_slot_of(address);
  return checked_ && was_used(slot) ? slot : slot_on_host(address, 0);
}

void AddressSpace::resize(Allocation& allocation, std::size_t size) {
  allocation.size = size;
  if (checked_) regions()[allocation.slot].size = size;
}

void AddressSpace::remove(const Allocation& allocation) {
  record(allocation.slot).allocation = nullptr;
  if (checked_) regions()[allocation.slot] = {};
  living_.erase(allocation.serial);
  quarantines_.at(arena_of(allocation.slot)).push_back(allocation.slot);
}

void AddressSpace::annotate(std::uint64_t address, std::shared_ptr<void> data, std::size_t margin) {
  Record& own = record(owner_of(address));
  own.margin = margin;
  own.annotation.swap(data);
}

std::shared_ptr<void> AddressSpace::annotation_near(std::uint64_t address) const {
  const std::size_t slot = owner_of(address);
  return slot != 0 ? record(slot).annotation : nullptr;
}

std::shared_ptr<void> AddressSpace::annotation_in(std::uint64_t address, std::size_t size) const {
  if (checked_ && was_used(virtual_slot_of(address))) return annotation_near(address);
  for (auto each = std::reverse_iterator(on_host_.lower_bound(address + size)); each != on_host_.rend(); ++each) {
    const Record& known = record(each->second);
    if (known.address + known.size <= address) break;
    if (known.annotation) return known.annotation;
  }
  return nullptr;
}

Target AddressSpace::freed_in(std::size_t slot) const {
  const Record& freed = record(slot);
  return {.kind = Target::Kind::freed, .base = freed.address, .buffer_id = freed.buffer_id, .name = freed.name};
}

std::vector<Allocation*> AddressSpace::allocations() const {
  std::vector<Allocation*> all;
  all.reserve(living_.size());
  for (const auto& [serial, allocation] : living_) all.push_back(allocation);
  return all;
}

std::vector<Allocation*> AddressSpace::buffers() const {
  std::vector<Allocation*> held = allocations();
  std::erase_if(held, [](const Allocation* each) { return each->buffer_id == 0 || each->is_released; });
  std::ranges::sort(held, {}, [](const Allocation* each) { return std::pair(each->buffer_id, each->serial); });
  return held;
}

Allocation* AddressSpace::allocation_on_host(std::uint64_t address) const {
  const auto next = on_host_.upper_bound(address);
  Allocation* last = next != on_host_.begin() ? record(std::prev(next)->second).allocation : nullptr;
  return last != nullptr && address - last->address < last->size ? last : nullptr;
}

bool AddressSpace::has_any_on_host(ByteRanges::Range bytes) const {
  const auto next = on_host_.upper_bound(bytes.begin);
  return (next != on_host_.end() && next->first < bytes.end) || allocation_on_host(bytes.begin) != nullptr;
}

bool AddressSpace::leaves_host_allocation(std::uint64_t root, std::uint64_t address) const {
  const Allocation* own = allocation_in(slot_of(root));
  return own != nullptr && own->has_host_address() && root - own->address < own->size &&
         address - own->address >= own->size;
}

std::byte* AddressSpace::translate(const Access& access, ItemIndex item) const {
  if (!checked_) return std::bit_cast<std::byte*>(access.address);
  const Region& region = regions()[slot_of(access.address)];
  const std::uint64_t offset = access.address - region.base;
  if (offset >= region.size || access.size > region.size - offset) return nullptr;
  return region.host + item * region.item_stride + offset;
}

}  // namespace simgpu::sim
