#include "runtime/speculation/global_tags.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace simgpu::sim {

TagLayout::TagLayout(const Job& job)
    : phase_shift_(static_cast<int>(item_shift + std::bit_width(job.group_items() - 1))),
      group_shift_(32 - static_cast<int>(std::bit_width(job.groups()))) {}

std::span<std::byte> TagPool::take() {
  constexpr std::size_t piece_bytes = 256 << 10, pieces_in_a_slab = 64;
  const std::scoped_lock lock(mutex_);
  if (taken_ / pieces_in_a_slab == slabs_.size()) {
    const Pages& slab = slabs_.emplace_back(piece_bytes * pieces_in_a_slab);
    if (taken_ != 0) slab.expect_full_use();
  }
  const std::size_t piece = taken_++;
  return {slabs_[piece / pieces_in_a_slab].data() + piece % pieces_in_a_slab * piece_bytes, piece_bytes};
}

GlobalTags::GlobalTags(Allocation& allocation, Usage usage, bool notes_reads)
    : allocation_(allocation),
      shift_(aligned_shift(usage.shift, static_cast<std::uint32_t>(allocation.address))),
      is_written_(usage.is_written),
      first_tag_(is_written_ || notes_reads ? TagLayout::untouched : TagLayout::everyone) {
  const std::size_t bytes = (allocation.pages.size() / chunk_bytes + 1) * sizeof(Tag*);
  if (allocation.tag_blocks.size() < bytes) allocation.tag_blocks = Pages(bytes);
}

bool GlobalTags::has_values(std::size_t begin, std::size_t end) const {
  if (!allocation_.is_on_host) return allocation_.definedness.covers(begin, end - begin);
  return end <= allocation_.poison_start || allocation_.poisoned_words().find(begin, end) == end;
}

Tag* GlobalTags::open(std::size_t chunk, std::byte* block) const {
  const std::size_t start = chunk * chunk_bytes;
  const std::size_t bytes = bytes_in(chunk);
  const std::span tags(reinterpret_cast<Tag*>(block), bytes >> shift_);
  if (has_values(start, start + bytes)) {
    std::ranges::fill(tags, first_tag_);
  } else if (allocation_.definedness.is_empty()) {
    std::ranges::fill(tags, TagLayout::undefined);
  } else {
    for (std::size_t cell = 0; cell < tags.size(); ++cell) {
      tags[cell] =
          has_values(start + (cell << shift_), start + ((cell + 1) << shift_)) ? first_tag_ : Tag{TagLayout::undefined};
    }
  }
  // Nothing is written before its chunk has a block, so the block that wins has the bytes from before the launch.
  if (is_written_) std::memcpy(block + tag_bytes(), allocation_.pages.data() + start, bytes);
  Tag* found = nullptr;
  return std::atomic_ref(blocks()[chunk]).compare_exchange_strong(found, tags.data()) ? tags.data() : found;
}

template <class Test, class Visit>
void GlobalTags::for_each_run(std::size_t chunk, const Test& test, const Visit& visit) const {
  const Tag* tags = blocks()[chunk];
  const Tag* end = tags + (bytes_in(chunk) >> shift_);
  for (const Tag* first = std::find_if(tags, end, test); first != end;) {
    const Tag* last = std::find_if_not(first, end, test);
    visit(chunk * chunk_bytes + (static_cast<std::size_t>(first - tags) << shift_),
          static_cast<std::size_t>(last - first) << shift_);
    first = std::find_if(last, end, test);
  }
}

// The host may be using the bytes between, if they are its own.
void GlobalTags::undo(std::size_t chunk) const {
  if (!is_written_) return;
  const std::byte* copy = reinterpret_cast<const std::byte*>(blocks()[chunk]) + tag_bytes();
  for_each_run(chunk, TagLayout::is_changed, [&](std::size_t offset, std::size_t size) {
    std::memcpy(allocation_.pages.data() + offset, copy + offset % chunk_bytes, size);
  });
}

void GlobalTags::define(std::span<const std::size_t> chunks, std::uint64_t cells) const {
  const auto set = [&](std::size_t offset, std::size_t size) {
    allocation_.definedness.set(allocation_.pages.size(), {offset, {}}, {size}, true);
  };
  if (cells == 0 || allocation_.is_on_host) return;
  if (cells << shift_ == allocation_.size) return set(0, allocation_.size);
  for (const std::size_t chunk : chunks) for_each_run(chunk, [](Tag tag) { return TagLayout::is_changed(tag); }, set);
}

void GlobalTags::add_to(Footprint& footprint, std::size_t chunk) const {
  const auto add = [&](AccessKind kind, const auto& test) {
    for_each_run(chunk, test, [&](std::size_t offset, std::size_t size) { footprint.add(kind, offset, size); });
  };
  add(AccessKind::read,
      [](Tag tag) { return TagLayout::has_owner(tag) ? (tag & TagLayout::read) != 0 : tag == TagLayout::everyone; });
  if (!is_written_) return;
  add(AccessKind::write, [](Tag tag) { return TagLayout::has_owner(tag) && (tag & TagLayout::written) != 0; });
  add(AccessKind::update, [](Tag tag) { return TagLayout::is_atomic(tag); });
}

}  // namespace simgpu::sim
