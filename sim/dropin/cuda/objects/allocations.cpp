#include "dropin/cuda/objects/allocations.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <deque>
#include <map>

#include "support/arithmetic.hpp"
#include "dropin/cuda/objects/process.hpp"

namespace simgpu::cudart {
namespace {

/// A freed allocation is known for what it was until this many more have been freed.
constexpr std::size_t quarantine_length = 4096;
/// Unused bytes on each side of the host's memory, for overruns to land in.
constexpr std::size_t guard_bytes = 16 << 10;

struct Blocks {
  std::map<std::uintptr_t, Allocation> by_address;
  std::deque<std::pair<std::uintptr_t, std::uint64_t>> quarantine;  // each one's address and id
};

/// With checks on, the device's addresses are none that the host can have.
bool is_virtual(const Allocation& allocation) { return allocation.address >> 56 != 0; }

/// How far outside an allocation an address may be and still belong to it.
std::uintptr_t margin_of(const Allocation& allocation) {
  if (is_virtual(allocation)) return std::uintptr_t{1} << 41;
  return allocation.pages ? guard_bytes : 0;
}

std::size_t mapped_bytes(std::size_t size) { return round_up(size, guard_bytes) + 2 * guard_bytes; }

std::shared_ptr<void> map_pages(std::size_t size) {
  void* pages =
      ::mmap(nullptr, mapped_bytes(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return {pages, [size](void* own) { ::munmap(own, mapped_bytes(size)); }};
}

const Allocation& add(Allocation allocation) {
  allocation.address = allocation.memory->address();
  if (allocation.is_on_host) keep_work_moving();
  return lasting<Blocks>().by_address.insert_or_assign(allocation.address, std::move(allocation)).first->second;
}

}  // namespace

std::string Allocation::description() const {
  if (kind == Kind::variable) return fmt::format("`{}` ({} bytes)", name, size);
  constexpr std::array kinds{"device", "managed", "pinned", "registered"};
  return fmt::format("buffer {} ({} bytes of {} memory)", id, size, kinds.at(static_cast<std::size_t>(kind)));
}

Finding Allocation::finding(Finding::Kind finding_kind, std::uintptr_t at, std::string message) const {
  return {.kind = finding_kind,
          .message = std::move(message),
          .other = finding_kind == Finding::Kind::use_after_free ? trace.line() : std::nullopt,
          .memory = Finding::Memory{id, name, {}, size, static_cast<std::int64_t>(at - address)}};
}

const Allocation* allocation_near(std::uintptr_t address) {
  const auto& all = lasting<Blocks>().by_address;
  const auto next = all.upper_bound(address);
  if (next != all.begin()) {
    const Allocation& before = std::prev(next)->second;
    if (address - before.address < before.size + margin_of(before)) return &before;
  }
  return next != all.end() && next->first - address <= margin_of(next->second) ? &next->second : nullptr;
}

const Allocation* allocation_in(std::uintptr_t address, std::size_t size) {
  const auto& all = lasting<Blocks>().by_address;
  const auto next = all.lower_bound(address + size);
  if (next == all.begin()) return nullptr;
  const Allocation& last = std::prev(next)->second;
  return last.address + last.size > address ? &last : nullptr;
}

const Allocation& make_allocation(Allocation::Kind kind, std::size_t size, unsigned flags, void* host) {
  if (size > limits().max_allocation_bytes)
    refuse(cudaErrorMemoryAllocation, "{} bytes exceed the device's largest allocation, {}", size,
           limits().max_allocation_bytes);
  Allocation allocation{
      .kind = kind, .size = size, .is_on_host = kind != Allocation::Kind::device, .flags = flags, .trace = StackTrace::here()};
  backend::MemoryRequest request{.bytes = size, .host = static_cast<std::byte*>(host)};
  if (allocation.is_on_host && host == nullptr) {
    allocation.pages = map_pages(size);
    request.host = static_cast<std::byte*>(allocation.pages.get()) + guard_bytes;
  }
  allocation.memory = simulation().allocate(request);
  allocation.id = request.id;
  return add(std::move(allocation));
}

const Allocation& add_variable(const std::string& name, std::shared_ptr<backend::Memory> memory, std::size_t size,
                          bool is_on_host) {
  return add({.kind = Allocation::Kind::variable,
              .size = size,
              .memory = std::move(memory),
              .name = name,
              .is_on_host = is_on_host});
}

void free_allocation(const Allocation& allocation) {
  auto& [all, quarantine] = lasting<Blocks>();
  Allocation& own = all.at(allocation.address);
  own.memory->release();
  own.memory = nullptr;
  if (margin_of(own) == 0) {  // the host may use its addresses again at once
    all.erase(std::uintptr_t{own.address});
    return;
  }
  own.trace = StackTrace::here();
  // The pages go, and their addresses stay, so that the host faults there.
  if (own.pages) {
    ::mprotect(own.pages.get(), mapped_bytes(own.size), PROT_NONE);
    ::madvise(own.pages.get(), mapped_bytes(own.size), MADV_DONTNEED);
  }
  quarantine.emplace_back(own.address, own.id);
  if (quarantine.size() <= quarantine_length) return;
  const auto oldest = all.find(quarantine.front().first);
  if (oldest != all.end() && oldest->second.id == quarantine.front().second && !oldest->second.memory)
    all.erase(oldest);
  quarantine.pop_front();
}

void free_all_allocations() {
  std::vector<std::uintptr_t> live;
  for (const auto& [address, allocation] : lasting<Blocks>().by_address) {
    if (allocation.memory) live.push_back(address);
  }
  for (const std::uintptr_t address : live) free_allocation(lasting<Blocks>().by_address.at(address));
}

void report_leaks() {
  // After a crash nothing can be freed.
  if (!simulation().device().wants_leaks() || sticky_error() != cudaSuccess) return;
  std::vector<const Allocation*> left;
  for (const auto& [address, allocation] : lasting<Blocks>().by_address) {
    if (allocation.memory && allocation.kind != Allocation::Kind::variable) left.push_back(&allocation);
  }
  std::ranges::sort(left, {}, &Allocation::id);
  for (const Allocation* allocation : left) {
    Finding leak = allocation->finding(Finding::Kind::leak, allocation->address, allocation->description() + " was never freed");
    allocation->trace.place(leak);
    simulation().report(std::move(leak));
  }
}

}  // namespace simgpu::cudart
