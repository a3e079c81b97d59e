#include "runtime/speculation/speculative_launch.hpp"

#include "runtime/context.hpp"

namespace simgpu::sim {

SpeculativeLaunch::SpeculativeLaunch(const Job& launch, bool mixes_pointers)
    : job(launch),
      memory(job),
      local_ids(local_ids_of(job.launch.geometry.group_size)),
      layout(job),
      pool(job.memory.tag_slabs),
      mixes_pointers_(mixes_pointers) {
  for (const auto& [allocation, usage] : memory.named_allocations()) {
    if (usage.is_used) reach(*allocation, usage);
  }
}

SpeculativeLaunch::~SpeculativeLaunch() {
  for (const Watch& watch : watches_) {
    for (const std::size_t chunk : watch.chunks) {
      if (!is_committed_) watch.global->undo(chunk);
      watch.blocks[chunk] = nullptr;
    }
  }
}

const SpeculativeLaunch::Reached& SpeculativeLaunch::reach(Allocation& allocation, Usage usage) {
  constexpr std::size_t effort_for_a_work_item = 256;
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = reached_.try_emplace(&allocation);
  Reached& own = known->second;
  if (!is_new) return own;
  job.memory.before_use(allocation);
  own.usage = mixes_pointers_ ? usage |= job.image.other_usage : usage;
  const bool has_footprint = job.footprints != nullptr;
  const std::size_t effort = effort_for_a_work_item * job.launch.work_items();
  if (allocation.has_poison() || usage.is_written || has_footprint ||
      !(allocation.is_on_host || allocation.definedness.is_whole(allocation.size, effort))) {
    own.tags.emplace(allocation, usage, has_footprint);
  } else {
    own.usage.shift = 0;  // with no cells, accesses may have any size
  }
  return own;
}

Watch& SpeculativeLaunch::new_watch() {
  const std::scoped_lock lock(mutex_);
  return watches_.emplace_back();
}

Window SpeculativeLaunch::allocation_window(Allocation& allocation, Usage& usage) {
  const Reached& own = reach(allocation, usage);
  usage = own.usage;
  Window window{.start = allocation.address, .host = allocation.pages.data()};
  if (allocation.has_ended) return window;
  if (!has(allocation.flags, MemoryFlags::write_only)) window.read_size = allocation.size;
  if (!has(allocation.flags, MemoryFlags::read_only) && allocation.kind != Target::Kind::constant)
    window.write_size = allocation.size;
  if (own.tags) {
    window.watch = &new_watch();
    *window.watch = {.global = &*own.tags, .blocks = own.tags->blocks(), .shift = own.tags->shift()};
  }
  return window;
}

Window SpeculativeLaunch::argument_window(std::size_t index) {
  Allocation* allocation = memory.allocation_of(index);
  Usage usage = job.image.argument_usage(index);
  if (allocation == nullptr || !usage.is_used) return {};
  const Bounds& bounds = memory.bounds()[index];
  const std::uint64_t start = bounds.start - allocation->address;
  if (start + bounds.size > allocation->size) return {};
  const QueuedLaunch::Argument& argument = job.launch.arguments[memory.argument_of(index)];
  Window window = allocation_window(*allocation, usage);
  window.start = bounds.start;
  window.host += start;
  window.read_size = std::min(window.read_size, bounds.size);
  window.write_size = argument.is_const ? 0 : std::min(window.write_size, bounds.size);
  if (window.watch == nullptr) return window;
  window.watch->start = start;
  if (argument.rows) window.watch->rows = &*argument.rows;
  const std::size_t count = job.buffers.size() + job.image.held_pointers.size();
  for (std::size_t other = 0; job.image.has_restrict && other < count; ++other) {
    window.watch->may_alias |=
        other != index && job.image.argument_usage(other).is_written && memory.allocation_of(other) == allocation;
  }
  return window;
}

void SpeculativeLaunch::commit() {
  struct Claimed {
    std::vector<std::size_t> chunks;
    std::uint64_t defined_cells = 0;
  };
  std::map<const GlobalTags*, Claimed> claimed;
  for (const Watch& watch : watches_) {
    Claimed& own = claimed[watch.global];
    own.chunks.insert(own.chunks.end(), watch.chunks.begin(), watch.chunks.end());
    own.defined_cells += watch.defined_cells;
  }
  is_committed_ = true;
  for (const auto& [allocation, own] : reached_) {
    if (!own.tags) continue;
    const auto& [chunks, defined_cells] = claimed[&*own.tags];
    own.tags->define(chunks, defined_cells);
    if (job.footprints == nullptr) continue;
    Footprint& footprint =
        job.footprints->try_emplace(allocation->address, allocation, Footprint()).first->second.second;
    for (const std::size_t chunk : chunks) own.tags->add_to(footprint, chunk);
  }
}

}  // namespace simgpu::sim
