#include "checks/race/races.hpp"

#include <cstring>
#include <utility>

#include "abi/sync_operation.h"
#include "support/fail.hpp"

namespace simgpu::sim {

Races::Races(std::span<const Site> sites, Ordering& ordering, Report& report, const Scene& scene)
    : ordering_(ordering), report_(report), scene_(scene) {
  descriptors_.reserve(sites.size());
  for (const Site& site : sites) {
    if (site.operation == sync_warp) saturating_distance_ = std::bit_width(32U);
    const bool reads = site.access == AccessKind::read;
    const Kind plain = reads ? Kind::read : Kind::write;
    Kind atomic = reads ? Kind::atomic_read : Kind::atomic_write;
    if ((site.traits & compares) != 0) atomic = Kind::compare_and_swap;
    // A volatile flag in global memory counts as an atomic. In local memory it only hides a trust in lockstep.
    descriptors_.push_back({{(site.traits & is_atomic) != 0 ? atomic : plain,
                             (site.traits & (is_atomic | is_volatile)) != 0 ? atomic : plain},
                            site.traits,
                            site.access != AccessKind::write && (site.traits & is_unused) == 0});
  }
}

inline bool Races::is_plainly_before(ShadowCell earlier, ShadowCell own, Space space) const {
  return !ordering_.group().copying && ordering_.is_plainly_before(earlier, own.item(), space);
}

bool Races::conflict(ShadowCell earlier, ShadowCell own, Space space) const {
  const Kind a = kind_of(earlier, space);
  const Kind b = kind_of(own, space);
  if (a == Kind::write || b == Kind::write) return true;
  if (a == Kind::read || b == Kind::read) return a == Kind::atomic_write || b == Kind::atomic_write;
  const bool scoped = ((descriptors_[earlier.site()].traits | descriptors_[own.site()].traits) & in_group_only) != 0;
  return scoped && (a != Kind::atomic_read || b != Kind::atomic_read) && space == global_space &&
         ordering_.group_of(earlier) != ordering_.group().index;
}

bool Races::judge(const Event& event, ShadowCell earlier, ShadowCell own, std::size_t cell, bool is_last_write) {
  const Space space = event.shadow.space;
  const GroupOrder& group = ordering_.group();
  const bool both_write = kind_of(earlier, space) == Kind::write && kind_of(own, space) == Kind::write;
  if (kind_of(earlier, space) == Kind::write && !both_write) {
    // Several have stored one value, and this work-item may be among them.
    if (!is_last_write || (earlier.is_shared() && (group.interleaved || group.barrier[space] != group.any_barrier)))
      return false;
  }
  if (!conflict(earlier, own, space)) return false;

  const bool in_group = space == local_space || ordering_.group_of(earlier) == group.index;
  if (in_group && (descriptors_[earlier.site()].traits & is_asynchronous) != 0) {
    if (earlier.time() < group.copies_awaited) return false;
  } else if (in_group && (descriptors_[own.site()].traits & is_asynchronous) != 0) {
    if (earlier.time() < group.barrier[space]) return false;  // any work-item may be the one that copies
  } else if (ordering_.is_before(earlier, own.item(), space)) {
    return false;
  }
  if (!both_write) {
    report(earlier, own, {event.address, event.size}, space);
    return false;
  }
  const std::size_t bytes = std::size_t{1} << event.shadow.shift;
  Undecided& pair = undecided_.emplace_back(Undecided{earlier,
                                                      own,
                                                      {event.address, event.size},
                                                      space,
                                                      event.host + (cell * bytes - event.offset),
                                                      {},
                                                      bytes,
                                                      event.shadow.cells.as<ShadowCell>() + cell});
  std::memcpy(pair.before.data(), pair.host, bytes);
  return true;
}

inline void Races::write_cell(const Event& event, ShadowCell own, std::size_t cell) {
  const RaceShadow& shadow = event.shadow;
  const Time horizon = ordering_.horizon(shadow.space);
  ShadowCell* cells = shadow.cells.as<ShadowCell>() + cell;
  const auto is_undecided = [&](ShadowCell earlier, bool is_last_write) {
    return earlier.time() >= horizon && !is_plainly_before(earlier, own, shadow.space) &&
           judge(event, earlier, own, cell, is_last_write);
  };
  const ShadowCell last = std::exchange(cells[0], own);
  const ShadowCell first = cells[shadow.count];
  // A writer of the same value stays, for a later one of another value to race with.
  ShadowCell kept = is_undecided(last, true) ? last : ShadowCell();
  if (first.time() >= horizon || first.is_shared()) {
    if (is_undecided(first, false)) kept = first;
    if (first.is_shared()) is_undecided(cells[2 * shadow.count], false);
  } else if (kept.time() == 0) {
    return;
  }
  cells[shadow.count] = kept.as_shared(false);
}

inline void Races::share_cell(const Event& event, ShadowCell own, std::size_t cell) {
  const RaceShadow& shadow = event.shadow;
  const Space space = shadow.space;
  const Time horizon = ordering_.horizon(space);
  ShadowCell* cells = shadow.cells.as<ShadowCell>() + cell;
  if (cells[0].time() >= horizon && !is_plainly_before(cells[0], own, space)) judge(event, cells[0], own, cell, true);

  ShadowCell& first = cells[shadow.count];
  ShadowCell& second = cells[2 * shadow.count];
  const bool has_second = first.is_shared() && second.time() >= horizon;
  if (first.time() < horizon) {
    first = (has_second ? second : own).as_shared(false);
    if (!has_second) return;
  }
  first = first.as_shared(first.is_shared());  // it may be saturated no longer
  const Kind kind = kind_of(own, space);
  // An access that is ordered before a like one can race with nothing that the later one does not.
  const auto is_outdone = [&](ShadowCell earlier) {
    const bool before = is_plainly_before(earlier, own, space);
    const bool alike = kind_of(earlier, space) == kind;
    if (!before && (!alike || kind != Kind::read)) judge(event, earlier, own, cell, false);
    return before && alike;
  };
  const bool first_is_outdone = is_outdone(first);
  const bool second_is_free = !first.is_shared() || second.time() < horizon || is_outdone(second);
  if (first_is_outdone) {
    first = own.as_shared(!second_is_free);
  } else if (second_is_free) {
    second = own;
    first = first.as_shared();
  } else {
    make_room(cells[0], first, second, own, space);
  }
}

/// Both places are taken. This keeps the kinds of access that there are, and of one kind the two furthest apart.
void Races::make_room(ShadowCell& write, ShadowCell& first, ShadowCell& second, ShadowCell own, Space space) const {
  const auto kind = [&](ShadowCell access) { return kind_of(access, space); };
  if (kind(first) == kind(own) && kind(second) == kind(own)) {
    if (distance(first, own) >= distance(first, second)) second = own;
    return;
  }
  for (ShadowCell* place : {&first, &second}) {  // with no plain write to keep, an atomic one can have its place
    if (kind(*place) != Kind::atomic_write || kind(own) != Kind::read || write.time() >= ordering_.horizon(space))
      continue;
    write = std::exchange(*place, own.as_shared(place == &first)).as_shared(false);
    return;
  }
  if (kind(second) == kind(own) || kind(second) == kind(first)) second = own;
}

void Races::access(const Event& event) {
  settle();
  reported_ = false;
  const RaceShadow& shadow = event.shadow;
  const AccessDescriptor& descriptor = descriptors_[event.site];
  const Kind kind = descriptor.kind[shadow.space];
  if (shadow.space == global_space) ordering_.keep_time();
  const ShadowCell own(ordering_.now(), event.item, event.site);
  if ((descriptor.traits & is_asynchronous) != 0) {
    ordering_.group().copying = true;
    ordering_.group().last_copy = own;
  }
  if (kind >= Kind::atomic_read && descriptor.acquires) ordering_.acquire(event.item, event.address, shadow.space);

  const std::size_t end = (event.offset + event.size) >> shadow.shift;
  for (std::size_t cell = event.offset >> shadow.shift; cell < end; ++cell) {
    if (kind == Kind::write) {
      write_cell(event, own, cell);
    } else {
      share_cell(event, own, cell);
    }
  }
  if (kind >= Kind::atomic_write)
    ordering_.release(event.item, event.address, shadow.space, (descriptor.traits & in_group_only) != 0);
}

void Races::end_group() {
  const GroupOrder& group = ordering_.group();
  if (!group.copying) return;
  report_.add(
      Finding::Kind::data_race, {group.last_copy.site(), scene_.work_item(group.index, group.last_copy.item())},
      "the group ends with no wait_group_events for this asynchronous copy, which races with whatever comes next");
}

void Races::decide() {
  for (const Undecided& pair : undecided_) {
    if (std::memcmp(pair.before.data(), pair.host, pair.bytes) == 0) {
      *pair.last_write = pair.later.as_shared();
    } else {
      report(pair.earlier, pair.later, pair.access, pair.space);
    }
  }
  undecided_.clear();
}

void Races::report(ShadowCell earlier, ShadowCell later, const Access& access, Space space) {
  if (std::exchange(reported_, true)) return;
  const std::uint64_t group = ordering_.group().index;
  const Occurrence at{later.site(), scene_.work_item(group, later.item()), earlier.site()};
  const Target target = scene_.target_at(access.address);
  report_.add(Finding::Kind::data_race, at, target.base, [&](Finding& finding) {
    const Site& site = report_.site(earlier.site());
    const WorkItem other = scene_.work_item(space == local_space ? group : ordering_.group_of(earlier), earlier.item());
    std::string what = site.access == AccessKind::read ? "a read" : "a write";
    if (site.access == AccessKind::update) what = "an atomic update";
    what = (site.traits & is_asynchronous) != 0
               ? "an asynchronous copy that nothing has waited for"
               : fmt::format("{} by {}", what, describe_work_item(other.id, other.group));
    const bool scoped = kind_of(earlier, space) >= Kind::atomic_read && kind_of(later, space) >= Kind::atomic_read;
    finding.message =
        fmt::format("{} races with {}{}", describe_access(report_.site(later.site()).access, access, target), what,
                    scoped ? ", since one is atomic only within its group" : "");
    attach_target(finding, access, target);
  });
}

}  // namespace simgpu::sim
