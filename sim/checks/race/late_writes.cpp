// Tells the `StoreBuffers` of each strong access, and decides which of them may be late.
#include <algorithm>

#include "checks/race/races.hpp"

namespace simgpu::sim {
namespace {

bool is_initialized(const Region& region, std::uint64_t offset, std::uint64_t size) {
  const std::span shadow(region.host + region.shadow_offset + offset, size);
  return std::ranges::all_of(shadow, [](std::byte bits) { return bits == std::byte{0}; });
}

}  // namespace

bool Races::read_buffered(const Event& event, StoreBuffers::Access access) {
  const std::uint32_t traits = report_.site(event.site).traits;
  access.may_be_late = (traits & may_miss) != 0;
  const auto miss = buffers_.read(access);
  if (miss) {
    late_value_ = miss->value;
    if (miss->is_weak) report_.note_weak_outcome(event.site, miss->write);
  } else if (event.shadow.is_on_host && (traits & (is_tested | fetches)) == is_tested) {
    // It may have learnt something from the host, which may have seen or overwritten any write.
    buffers_.clear();
  }
  return miss.has_value();
}

bool Races::pass_buffers(const Event& event, bool ends_sequence) {
  const Site& site = report_.site(event.site);
  const AccessDescriptor& descriptor = descriptors_[event.site];
  const RaceShadow& shadow = event.shadow;
  StoreBuffers::Access access{{ordering_.group().index, event.item},
                              shadow.region->host + event.offset,
                              event.size,
                              event.site,
                              ordering_.now(),
                              shadow.cells.as<ShadowCell>()[event.offset >> shadow.shift].time(),
                              false};
  if ((site.traits & is_total) != 0) buffers_.fence(access.by, true, site.scope);
  const bool has_missed = (descriptor.observes || (site.order & order_acquire) != 0) && read_buffered(event, access);
  if (!descriptor.writes()) return has_missed;
  // A read that missed the end of a release sequence would have to acquire what `Ordering` has forgotten.
  access.may_be_late =
      !ends_sequence && event.size <= sizeof(std::uint64_t) &&
      (!report_.checks().propagates_shadows() || is_initialized(*shadow.region, event.offset, event.size));
  buffers_.write(access, (site.order & order_release) != 0, site.access == AccessKind::update);
  return has_missed;
}

void Races::order_totally(std::uint32_t item) { buffers_.fence({ordering_.group().index, item}, true, scope_device); }

}  // namespace simgpu::sim
