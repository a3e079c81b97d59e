#include "device/memory.hpp"

#include <algorithm>

#include "device/shared_memory.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {

Memory::Memory(Machine& machine, const backend::MemoryRequest& request, Allocation details)
    : machine_(machine),
      allocation_(std::move(details)),
      counted_bytes_(allocation_.is_on_host ? 0 : request.bytes),
      is_attachment_(request.is_attachment) {
  const std::scoped_lock lock(machine_.mutex);
  Ledger& ledger = machine_.ledger;
  const std::size_t total = std::min(machine_.properties.global_memory_bytes, ledger.limit_bytes);
  if (counted_bytes_ > total - std::min(total, ledger.bytes_in_use)) {
    fail(Errc::out_of_memory, "cannot allocate {} bytes{}: {} of the device's {} are in use", request.bytes,
         allocation_.name.empty() ? "" : " for \"" + allocation_.name + '"', ledger.bytes_in_use, total);
  }
  allocation_.pages = allocation_.is_on_host ? Pages::borrowed(request.host, request.bytes) : Pages(request.bytes);
  allocation_.size = request.bytes;
  allocation_.alias = request.alias;
  allocation_.owns_pages = request.is_new;
  allocation_.memory = this;
  wild_writes_ = machine_.wild_writes;
  if (request.is_new && machine_.settings.report.checks.propagates_shadows()) {
    poison_pages(request.host, request.bytes);
    allocation_.poison_start = 0;
  }
  machine_.addresses.add(allocation_);
  if (allocation_.is_on_host) {
    SharedMemory::note(range_on_host(request.host, {}, {request.bytes}));
  } else if (request.host != nullptr) {
    mirror_ = std::make_unique<Mirror>(machine_, request.host, request.bytes);
  }
  ledger.bytes_in_use += counted_bytes_;
  ledger.peak_bytes = std::max(ledger.peak_bytes, ledger.bytes_in_use);
  if (allocation_.kind != Target::Kind::buffer) return;
  ledger.note({Command::Kind::allocate, request.id, request.bytes});
}

std::shared_ptr<Memory> Memory::make_buffer(Machine& machine, const backend::MemoryRequest& request,
                                            Allocation details) {
  return {new Memory(machine, request, std::move(details)), [&machine](Memory* unheld) {
            const std::scoped_lock lock(machine.mutex);
            unheld->release();
            machine.graveyard.bury(std::unique_ptr<Memory>(unheld), unheld->released_);
          }};
}

Memory::~Memory() {
  const std::scoped_lock lock(machine_.mutex);
  Memory::release();
  if (!allocation_.is_released) machine_.ledger.bytes_in_use -= counted_bytes_;
  machine_.addresses.remove(allocation_);
}

void Memory::expose(std::size_t offset, std::size_t bytes) {
  constexpr std::size_t most_views = 1024;
  const std::scoped_lock lock(machine_.mutex);
  auto& exposed = allocation_.exposed;
  const std::pair<std::uint64_t, std::uint64_t> whole{0, UINT64_MAX};
  if (exposed.contains(whole)) return;
  if (bytes == allocation_.size || exposed.size() == most_views) {
    exposed = {whole};
  } else {
    exposed.emplace(offset, offset + bytes);
  }
}

// Commands run late here, so what they still hold counts no longer: a GPU would have been done with it.
void Memory::release() {
  const std::scoped_lock lock(machine_.mutex);
  if (mirror_) mirror_->release();
  if (allocation_.kind != Target::Kind::buffer || std::exchange(allocation_.is_released, true)) return;
  released_ = machine_.graveyard.now();
  Ledger& ledger = machine_.ledger;
  ledger.bytes_in_use -= counted_bytes_;
  ledger.note({Command::Kind::release, allocation_.buffer_id, allocation_.pages.size()});
}

void Memory::revive() {
  const std::scoped_lock lock(machine_.mutex);
  if (!std::exchange(allocation_.is_released, false)) return;
  released_ = {};
  machine_.ledger.bytes_in_use += counted_bytes_;
}

void Memory::set_size(std::size_t bytes) {
  const std::scoped_lock lock(machine_.mutex);
  machine_.addresses.resize(allocation_, bytes);
}

void Memory::discard(std::size_t offset, backend::Pitches pitches, const backend::Box& box) {
  const std::scoped_lock lock(machine_.mutex);
  set_defined(offset, pitches, box, false);
}

BufferRecord Memory::record() const {
  BufferRecord record{allocation_.buffer_id, allocation_.size, allocation_.flags, allocation_.name};
  if (is_committed()) record.host_data.emplace(data(), data() + allocation_.size);
  return record;
}

void Memory::set_defined(std::size_t offset, backend::Pitches pitches, const backend::Box& box, bool defined) {
  is_committed_ |= defined;
  if (machine_.settings.report.checks.propagates_shadows())
    allocation_.definedness.set(allocation_.pages.size(), {offset, pitches}, box, defined);
}

void Memory::write(const backend::Place& place, const std::byte* source, backend::Pitches pitches,
                   const backend::Box& box) {
  if (box.bytes() == allocation_.pages.size()) allocation_.pages.expect_full_use();
  copy_box(data() + place.offset, place.pitches, source, pitches, box);
  set_defined(place.offset, place.pitches, box, true);
}

void Memory::discard_poison(const backend::Place& place, const backend::Box& box) {
  if (!machine_.settings.report.checks.propagates_shadows()) return;
  const PoisonedWords words = allocation_.poisoned_words();
  for (const ByteRanges::Range row : ByteRanges(place.offset, place.pitches, box)) {
    const std::size_t first = words.find(row.begin, row.end);
    if (first == row.end) continue;
    std::byte* shadow = allocation_.definedness.prepare(allocation_.pages.size(), true);
    words.mark(shadow, std::max(first, row.begin), row.end, false);
  }
}

void Memory::read(std::byte* target, backend::Pitches pitches, const backend::Place& place,
                  const backend::Box& box) const {
  copy_box(target, pitches, data() + place.offset, place.pitches, box);
  if (!machine_.settings.report.checks.propagates_shadows() || allocation_.is_on_host) return;
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    allocation_.definedness.poison_copy({target + pitches.at(y, z), box.row_bytes},
                                        place.offset + place.pitches.at(y, z));
  });
}

void Memory::copy(const backend::Place& place, const backend::Place& source, const backend::Box& box) {
  Memory& from = of(source);
  if (allocation_.is_on_host) return from.read(data() + place.offset, place.pitches, source, box);
  copy_box(data() + place.offset, place.pitches, from.data() + source.offset, source.pitches, box);
  is_committed_ |= from.is_committed() || from.allocation_.kind != Target::Kind::buffer;
  if (!machine_.settings.report.checks.propagates_shadows()) return;
  if (from.allocation_.is_on_host) {
    set_defined(place.offset, place.pitches, box, true);
    if (from.allocation_.has_poison()) discard_poison(place, box);
    return;
  }
  allocation_.definedness.copy(allocation_.pages.size(), {place.offset, place.pitches}, from.allocation_.definedness,
                               {source.offset, source.pitches}, box);
}

void Memory::fill(const backend::Place& place, std::span<const std::byte> pattern, const backend::Box& box) {
  if (box.bytes() == allocation_.pages.size() && std::ranges::count(pattern, std::byte{0}) == std::ssize(pattern)) {
    allocation_.pages.clear();
  } else {
    fill_box(data() + place.offset, place.pitches, pattern.data(), pattern.size(), box);
  }
  set_defined(place.offset, place.pitches, box, true);
}

}  // namespace simgpu::sim
