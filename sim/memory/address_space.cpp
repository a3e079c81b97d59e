#include "memory/address_space.hpp"

#include <algorithm>
#include <bit>

#include <array>
#include <mutex>
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

/// A stale pointer finds an empty slot until this many more buffers have been freed.
constexpr std::size_t quarantine_length = 4096;
/// The last slot stays empty for small negative numbers.
constexpr std::size_t max_allocations = slot_count - 1 - AddressSpace::first_allocation_slot;

constexpr unsigned part_shift = 38;

/// How many open devices use each part.
std::array<std::size_t, 16> part_users{};
std::mutex part_mutex;

std::size_t take_part() {
  const std::scoped_lock lock(part_mutex);
  auto* least = std::ranges::min_element(part_users);
  ++*least;
  return least - part_users.begin();
}

}  // namespace

AddressSpace::AddressSpace(bool checked, std::size_t alignment)
    : checked_(checked), alignment_(alignment), part_(take_part()), table_(checked ? slot_count * sizeof(Region) : 0) {}

AddressSpace::~AddressSpace() {
  const std::scoped_lock lock(part_mutex);
  --part_users.at(part_);
}

bool AddressSpace::is_another_devices(std::uint64_t address) const {
  const std::size_t slot = address >> slot_shift;
  const std::uint64_t part = (address - base_of(slot)) >> part_shift;
  const std::scoped_lock lock(part_mutex);
  return slot >= first_allocation_slot && part != part_ && part < part_users.size() && part_users.at(part) != 0;
}

std::size_t AddressSpace::take_slot() {
  const bool full = checked_ && records_.size() == max_allocations;
  if (full && quarantine_.empty()) {
    fail(Errc::out_of_memory, "a simulated device holds at most {} buffers at once", max_allocations);
  }
  if (!full && quarantine_.size() <= quarantine_length) {
    records_.emplace_back();
    return first_allocation_slot + records_.size() - 1;
  }
  const std::size_t slot = quarantine_.front();
  quarantine_.pop_front();
  const auto range = on_host_.find(record(slot).address);
  if (range != on_host_.end() && range->second == slot) on_host_.erase(range);
  return slot;
}

void AddressSpace::add(Allocation& allocation) {
  const std::size_t slot = allocation.slot = take_slot();
  const bool is_virtual = checked_ && !allocation.is_on_host;
  allocation.address = is_virtual ? base_of(slot) + (part_ << part_shift) +
                                        (allocation.kind == Target::Kind::buffer ? alignment_ : allocation.skew)
                                  : std::bit_cast<std::uint64_t>(allocation.pages.data());
  record(slot) = {&allocation, allocation.address, allocation.size, allocation.buffer_id, allocation.name};
  living_.insert(slot);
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
  const std::size_t slot = address >> slot_shift;
  return checked_ && was_used(slot) && !is_another_devices(address) ? slot : slot_on_host(address, 0);
}

void AddressSpace::resize(Allocation& allocation, std::size_t size) {
  allocation.size = size;
  if (checked_) regions()[allocation.slot].size = size;
}

void AddressSpace::remove(const Allocation& allocation) {
  record(allocation.slot).allocation = nullptr;
  if (checked_) regions()[allocation.slot] = {};
  living_.erase(allocation.slot);
  quarantine_.push_back(allocation.slot);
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
  if (checked_ && was_used(address >> slot_shift)) return annotation_near(address);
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
  for (const std::size_t slot : living_) all.push_back(record(slot).allocation);
  return all;
}

std::vector<Allocation*> AddressSpace::buffers() const {
  std::vector<Allocation*> held = allocations();
  std::erase_if(held, [](const Allocation* each) { return each->buffer_id == 0 || each->is_released; });
  std::ranges::sort(held, {}, [](const Allocation* each) { return std::pair(each->buffer_id, each->slot); });
  return held;
}

Allocation* AddressSpace::allocation_in(std::size_t slot) const {
  return was_used(slot) ? record(slot).allocation : nullptr;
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
