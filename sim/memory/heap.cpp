#include "memory/heap.hpp"

#include <fmt/format.h>

namespace simgpu::sim {
namespace {

/// A GPU promises this alignment. Its blocks cost more than their rounded size, so its heap is full no later.
constexpr std::size_t granule = 16;

std::size_t cost_of(std::size_t bytes) { return round_up(std::max(bytes, granule), granule); }

}  // namespace

Allocation* Heap::allocate(std::size_t bytes, const SourceLocation& where) {
  if (bytes > arenas.back().most_bytes() || bytes_in_use_ + cost_of(bytes) > limit) return nullptr;
  Allocation& block = pool_.take(Target::Kind::heap, bytes, granule);
  block.name = fmt::format("{}:{}", where.file, where.line);
  block.element = {};
  origins_.try_emplace(block.name, where);
  bytes_in_use_ += cost_of(bytes);
  return living_[block.address] = &block;
}

void Heap::free(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const auto block = living_.extract(address);
  if (block.empty()) return;
  bytes_in_use_ -= cost_of(block.mapped()->size);
  pool_.give_back(*block.mapped());
}

void Heap::clear() {
  while (!living_.empty()) free(living_.begin()->first);
}

std::vector<Finding> Heap::leaks() const {
  std::map<std::string, std::pair<std::size_t, std::size_t>> totals;
  for (const auto& [address, block] : living_) {
    ++totals[block->name].first;
    totals[block->name].second += block->size;
  }
  std::vector<Finding> findings;
  findings.reserve(totals.size());
  for (const auto& [name, total] : totals) {
    const auto [blocks, bytes] = total;
    findings.push_back({.kind = Finding::Kind::leak,
                        .message = fmt::format("{} bytes of the heap, in {} block{}, were never freed", bytes, blocks,
                                               blocks == 1 ? "" : "s"),
                        .where = origins_.at(name)});
  }
  return findings;
}

}  // namespace simgpu::sim
