#include "checks/race/access_descriptor.hpp"

namespace simgpu::sim {
namespace {

using Descriptor = AccessDescriptor;

Descriptor::Kind kind_of(const Site& site) {
  const auto has = [&](unsigned trait) { return (site.traits & trait) != 0; };
  if (site.access == AccessKind::read) {
    if (has(seeds_swap)) return Descriptor::atomic_read;
    if (!has(is_atomic | is_flag)) return Descriptor::read;
    return has(is_tested) ? Descriptor::observation : Descriptor::atomic_read;
  }
  if (has(is_atomic)) return Descriptor::atomic_write;
  return has(is_flag) ? Descriptor::flag_write : Descriptor::write;
}

}  // namespace

AccessDescriptor::AccessDescriptor(const Site& site, bool has_restrict)
    : kind(kind_of(site)),
      traits(static_cast<std::uint16_t>(site.traits)),
      parameter(static_cast<std::uint16_t>(site.parameter)),
      in_group_only(site.scope == scope_group),
      observes(is_strong() && site.access != AccessKind::write && !has(is_unused)),
      is_simple(!in_group_only && site.order == order_relaxed && kind != flag_write &&
                !has(is_asynchronous | is_tested)),
      may_be_stale(kind == read && (has(is_read_only) || (has_restrict && parameter != 0))),
      is_restricted(site.is_restricted),
      is_fetch((site.traits & fetches) != 0) {
  unsigned bits = kind;
  for (const bool bit : {in_group_only, observes, has(is_tested), has(is_awaited), has(is_asynchronous)})
    bits = bits << 1U | (bit ? 1U : 0U);
  role = static_cast<std::uint8_t>(bits);
}

bool may_conflict(Descriptor::Kind kind, const Descriptor& other, bool has_group_scope) {
  const bool writes = kind >= Descriptor::write && kind <= Descriptor::atomic_write;
  if (!writes && !other.writes()) return false;
  if (kind <= Descriptor::write || !other.is_strong() || has_group_scope) return true;
  return writes && other.writes() && (kind == Descriptor::flag_write || other.kind == Descriptor::flag_write);
}

bool conflict(const Descriptor& a, const Descriptor& b, bool in_two_groups) {
  if (!a.writes() && !b.writes()) return false;
  if (!a.is_strong() || !b.is_strong()) return true;
  if ((a.kind == Descriptor::flag_write && b.writes() && !b.observes) ||
      (b.kind == Descriptor::flag_write && a.writes() && !a.observes)) {
    return true;
  }
  return in_two_groups && (a.in_group_only || b.in_group_only);
}

bool aliases(const Descriptor& read, const Descriptor& write) {
  // A pointer that is no parameter's own value may have been computed from the `restrict` one.
  return read.has(is_read_only) ||
         (write.parameter != 0 && write.parameter != read.parameter && (read.is_restricted || write.is_restricted));
}

}  // namespace simgpu::sim
