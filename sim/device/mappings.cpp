#include "device/mappings.hpp"

#include <sys/mman.h>

#include <numeric>

#include "device/commands.hpp"
#include "device/low_level.hpp"
#include "device/memory.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t most_closed = 16, most_closed_bytes = 64 << 20;

bool share_a_page(const ByteRanges& a, const ByteRanges& b) { return !pages_around(a.hull()).common(b.hull()).empty(); }

}  // namespace

// They are not the heap's, since LeakSanitizer reads all of that, and they may be guarded then.
std::shared_ptr<std::byte> allocate_for_mappings(std::size_t bytes) {
  const std::size_t length = std::max<std::size_t>(bytes, 1);
  void* pages = ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) fail(Errc::out_of_memory, "the host has no room for a mapping of {} bytes", bytes);
  return {static_cast<std::byte*>(pages), [length](std::byte* own) { ::munmap(own, length); }};
}

std::shared_ptr<void> Mappings::open(const backend::Place& place, const backend::Box& box,
                                     const backend::HostPlace& host, bool writes) {
  const auto bytes = std::make_shared<const MappedBytes>(
      MappedBytes{place.memory->address(), touching(writes ? AccessKind::write : AccessKind::read, place, box)});
  const auto entry = open_.insert(open_.end(), {bytes,
                                                {std::bit_cast<std::uintptr_t>(host.data), host.pitches, box},
                                                host.keeper,
                                                name_of(Memory::of(place).allocation().target()),
                                                writes});
  closed_.remove_if([&](const Entry& closed) { return share_a_page(closed.on_host, entry->on_host); });
  for (Entry& each : open_) {
    if (!each.writes && (&each == &*entry || (writes && share_a_page(each.on_host, entry->on_host))))
      guard_reading(each);
  }
  return {this, [entry](Mappings* own) {
            const std::scoped_lock lock(own->machine_.mutex);
            own->close(entry);
          }};
}

std::vector<std::shared_ptr<const MappedBytes>> Mappings::all() const {
  std::vector<std::shared_ptr<const MappedBytes>> bytes(open_.size());
  std::ranges::transform(open_, bytes.begin(), &Entry::bytes);
  return bytes;
}

ByteRanges Mappings::room_for(const Entry& entry, bool minds_readers) const {
  bool has_own_pages = entry.keeper != nullptr;
  for (const Entry& other : open_) {
    if (&other == &entry || (!other.writes && !minds_readers)) continue;
    if (other.on_host.first_common(entry.on_host)) return {};
    has_own_pages &= !share_a_page(entry.on_host, other.on_host);
  }
  return has_own_pages ? ByteRanges(pages_around(entry.on_host.hull())) : entry.on_host;
}

void Mappings::guard_reading(Entry& entry) {
  if (!machine_.reports(Finding::Kind::access_flags)) return;
  if (entry.guard) entry.guard->verify();
  entry.guard.reset();
  entry.guard =
      std::make_unique<Guard>(room_for(entry, false), Guard::Forbids::writes, true,
                              ForbiddenBytes{Finding::Kind::access_flags, entry.on_host.hull().begin,
                                             "a mapping of " + entry.name + ", which is only for reading", "a mapping"}
                                  .listener(machine_));
}

void Mappings::close(std::list<Entry>::iterator entry) {
  if (entry->guard) entry->guard->verify();
  entry->guard.reset();
  if (!entry->keeper || !machine_.reports(Finding::Kind::use_after_free)) {
    open_.erase(entry);
    return;
  }
  entry->guard =
      std::make_unique<Guard>(room_for(*entry, true), Guard::Forbids::both, false,
                              ForbiddenBytes{Finding::Kind::use_after_free, entry->on_host.hull().begin,
                                             "a mapping of " + entry->name + ", which has ended", "a mapping"}
                                  .listener(machine_));
  closed_.splice(closed_.end(), open_, entry);
  const auto add_bytes = [](std::size_t sum, const Entry& each) {
    return sum + (each.on_host.hull().end - each.on_host.hull().begin);
  };
  while (closed_.size() > most_closed ||
         std::accumulate(closed_.begin(), std::prev(closed_.end()), std::size_t{0}, add_bytes) > most_closed_bytes) {
    closed_.pop_front();
  }
}

}  // namespace simgpu::sim
