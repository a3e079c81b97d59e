#include "runtime/prepare_allocations.hpp"

#include <algorithm>

#include "memory/scratch_copies.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

void prepare(const Job& job, Allocation& allocation, Usage usage) {
  job.memory.before_use(allocation);
  const Checks& checks = job.settings.report.checks;
  Region& region = job.memory.regions()[job.memory.slot_of(allocation.address)];
  if (job.copies != nullptr && usage.is_written && allocation.kind < Target::Kind::local) job.copies->divert(region);
  const bool has_poison = checks.propagates_shadows() && allocation.has_poison();
  if (allocation.is_on_host && !has_poison) allocation.definedness.set(allocation.size, {}, {allocation.size}, true);
  if (checks.propagates_shadows()) {
    region.shadow_offset =
        allocation.definedness.prepare(allocation.pages.size(), usage.is_written || has_poison) - region.host;
  }
  RaceShadow& race_shadow = allocation.race_shadow;
  race_shadow.region = &region;
  allocation.usage = usage;
  allocation.prepared_in = job.memory.launches;
  race_shadow.may_read = !allocation.has_ended && !has(allocation.flags, MemoryFlags::write_only);
  race_shadow.may_write = !allocation.has_ended && !has(allocation.flags, MemoryFlags::read_only) &&
                          allocation.kind != Target::Kind::constant;
  race_shadow.finds_races = checks.race && usage.is_written;
  if (race_shadow.finds_races)
    race_shadow.prepare(allocation.pages.size(), aligned_shift(usage.shift, allocation.skew));
  race_shadow.footprint = nullptr;
  if (job.footprints != nullptr && allocation.kind != Target::Kind::local)
    race_shadow.footprint =
        &job.footprints->try_emplace(allocation.address, &allocation, Footprint()).first->second.second;
  race_shadow.has_poison = has_poison;
  race_shadow.is_on_host = allocation.is_on_host;
  race_shadow.is_plain = race_shadow.finds_races && race_shadow.may_read && race_shadow.may_write &&
                         race_shadow.footprint == nullptr && !has_poison;
  // Compiled code looks a region up once, so only a look at each access can tell that it has ended since.
  const bool is_watched = race_shadow.finds_races || race_shadow.footprint != nullptr || !race_shadow.may_read ||
                          (!race_shadow.may_write && usage.is_written) || allocation.is_pooled() || has_poison;
  region.race_shadow = is_watched ? &race_shadow : nullptr;
}

}  // namespace

void prepare_allocations(const Job& job, const LaunchMemory& memory) {
  if (!job.memory.checked()) return;
  if (job.settings.report.checks.race && job.image.sites.size() >> ShadowCell::site_bits != 0) {
    fail(Errc::unsupported, "kernel {} has too many accesses for the race check; use the checks all,-race",
         job.signature.name);
  }
  if (job.memory.clock > ShadowCell::max_time / 2) {
    for (Allocation* allocation : job.memory.allocations()) allocation->race_shadow = {};
    job.memory.clock = 0;
  }
  ++job.memory.launches;
  for (auto [allocation, usage] : memory.named_allocations()) prepare(job, *allocation, usage |= job.image.other_usage);
}

void prepare_reached(const Job& job, Allocation& allocation) {
  if (allocation.prepared_in != job.memory.launches) prepare(job, allocation, job.image.other_usage);
}

void prepare_pooled(const Job& job, Allocation& allocation, Usage usage) {
  usage.is_written = true;
  if (job.memory.checked()) prepare(job, allocation, usage |= job.image.other_usage);
}

void prepare_stray(const Job& job, Allocation& allocation, Usage usage) {
  if (allocation.prepared_in == job.memory.launches) {
    if (allocation.usage.is_written && allocation.usage.shift <= usage.shift) return;
    usage |= allocation.usage;
    // What the cells have is for cells of another size.
    if (allocation.usage.is_written) allocation.race_shadow.cells = {};
  }
  prepare(job, allocation, usage);
}

}  // namespace simgpu::sim
