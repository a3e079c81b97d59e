#include "checks/race/races.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr int distance_of_warps = std::bit_width(32U);
/// An access that is no plain write leaves the lists that it was judged by for the next. They are cut to this length
/// then, so that many such accesses do not take the square of their number.
constexpr std::size_t longest_judged_list = 1024;

/// A work-item that strides through memory outruns the processor's own prefetching.
void fetch_ahead(const RaceShadow& shadow, std::size_t index) {
  if (index >= shadow.region->size >> shadow.shift) return;
  const ShadowCell* place = shadow.cells.as<ShadowCell>() + index;
  const std::byte* host = shadow.region->host + (index << shadow.shift);
  __builtin_prefetch(place);
  __builtin_prefetch(place + shadow.count);
  __builtin_prefetch(host);
  __builtin_prefetch(host + shadow.region->shadow_offset);
}

}  // namespace

Races::Races(std::span<const Site> sites, bool interleaves, Ordering& ordering, Report& report, const Scene& scene)
    : ordering_(ordering),
      report_(report),
      scene_(scene),
      has_late_writes_(std::ranges::any_of(sites, [](const Site& site) { return (site.traits & may_miss) != 0; })),
      interleaves_(interleaves),
      groups_copy_(report.language() == Language::opencl) {
  const bool has_restrict = std::ranges::any_of(sites, &Site::is_restricted);
  descriptors_.reserve(sites.size());
  for (const Site& site : sites) {
    descriptors_.emplace_back(site, has_restrict);
    if (site.operation == sync_warp) saturating_distance_ = distance_of_warps;
    has_partial_masks_ |= site.operation == sync_warp && (site.flags & has_partial_mask) != 0;
    has_group_scope_ |= site.scope == scope_group && !site.is_fence;
    orders_any_set_ |= (site.order & order_release) != 0 || site.operation == sync_named_barrier ||
                       site.operation == sync_named_arrival;
  }
  hands_over_ = std::ranges::any_of(descriptors_, &AccessDescriptor::receives) &&
                std::ranges::any_of(descriptors_, [](const AccessDescriptor& each) { return each.is_fetch; });
  for (AccessDescriptor& each : descriptors_) each.is_simple &= !hands_over_ || !each.is_strong();
  if (orders_any_set_ || hands_over_) saturating_distance_ = INT_MAX;
}

void Races::switch_to(GroupRaces& group, bool starts) {
  group_ = &group;
  if (!starts) return;
  group.read_shared.clear();
  if (!group.writers.empty()) group.writers.clear();
  group.copies.clear();
  group.locks.clear();
  group.unguarded_locks = 0;
  group.receipts.clear();
  group.last_receipt = {};
}

void Races::fence(std::uint32_t item, std::uint32_t spaces, const Site& site) {
  settle();
  // A site whose spaces only the running kernel knows has the group's scope, which is that of local memory.
  const MemoryScope scope = site.spaces == 0 && (spaces & fences_global) != 0 ? scope_device : site.scope;
  ordering_.fence(item, spaces, site.order, scope);
  if ((site.order & order_acquire) != 0) guard_lock(item, scope);
  if ((site.order & order_release) != 0) {
    const bool is_total = site.order == order_acquire_release && (spaces & lets_loads_pass) == 0;
    buffers_.fence({ordering_.group().index, item}, is_total, scope);
  }
}

void Races::pass_barrier(std::uint32_t flags) {
  if ((flags & awaits_copies) != 0) end_awaited_copies();
  ordering_.pass_barrier(flags);
  show_groups_writes();
  if ((flags & fences_local) != 0) group_->read_shared.clear();
}

void Races::end_group() {
  end_all_copies();
  buffers_.end_group(ordering_.group().index);
  ordering_.end_group();
}

int Races::distance(ShadowCell a, ShadowCell b, Space space) const {
  return ordering_.group_of(a, space) != ordering_.group_of(b, space) ? INT_MAX : distance(a, b);
}

bool Races::two_suffice(Kind kind, int furthest) const {
  return kind != Kind::observation && !orders_any_set_ && (!has_partial_masks_ || furthest >= distance_of_warps);
}

Races::Cell Races::load(const RaceShadow& shadow, std::size_t index, Time horizon) {
  require(index < shadow.count, "an access lies within its race shadow");
  if (shadow.cold) shadow.cold->use(index);
  ShadowCell* place = shadow.cells.as<ShadowCell>() + index;
  fetch_ahead(shadow, index + 4 * (index - std::exchange(last_index_, index)));
  const auto if_live = [&](ShadowCell access) { return access.time() >= horizon ? access : ShadowCell(); };
  const ShadowCell first = place[shadow.count];
  return {place,
          shadow.region->host + (index << shadow.shift),
          if_live(*place),
          {if_live(first.as_shared(false)), first.is_shared() ? if_live(place[2 * shadow.count]) : ShadowCell()},
          first.has_overflowed() ? read_shared(shadow.space).find(place) : nullptr};
}

void Races::write_cell(const Event& event, Cell& cell, ShadowCell own) {
  const Space space = event.shadow.space;
  // A writer of the same value stays, for a later one of another value to race with.
  ShadowCell kept;
  const auto meet = [&](ShadowCell earlier) {
    if (judge(event, cell, earlier, own) &&
        (kept.time() == 0 || distance(earlier, own, space) > distance(kept, own, space))) {
      kept = earlier.as_shared(false);
    }
  };
  for (const ShadowCell earlier : {cell.write, cell.others[0], cell.others[1]}) meet(earlier);
  if (cell.more != nullptr) {
    for (const auto& list : *cell.more) std::ranges::for_each(list, meet);
    read_shared(space).erase(cell.place);
  }
  *cell.place = own;
  ShadowCell& first = cell.place[event.shadow.count];
  if (first != kept) first = kept;  // a page that stays unwritten costs no memory
}

void Races::share_cell(const Event& event, Cell& cell, ShadowCell own) {
  const Space space = event.shadow.space;
  const AccessDescriptor& descriptor = descriptor_of(own);
  if (descriptor.may_be_stale && space == global_space) check_aliasing(event, cell, own);
  judge(event, cell, cell.write, own);
  if (hands_over_ && descriptor.is_fetch) check_publishing(event, cell, own);
  const auto meet = [&](ShadowCell earlier) {
    // A plain write in these places has stored the same value as the last, which speaks for both.
    if (descriptor_of(earlier).kind != Kind::write) judge(event, cell, earlier, own);
  };
  std::ranges::for_each(cell.others, meet);
  // Whatever follows an update that has awaited the earlier writes follows those too.
  const bool follows_all_writes = descriptor.kind == Kind::atomic_write && descriptor.has(is_awaited);
  for (std::size_t index = 0; cell.more != nullptr && index < cell.more->size(); ++index) {
    const auto kind = static_cast<Kind>(index);
    std::vector<ShadowCell>& list = (*cell.more)[kind];
    if (may_conflict(kind, descriptor, has_group_scope_ && space == global_space)) {
      std::ranges::for_each(list, meet);
      read_shared(space).keep_newest(list, longest_judged_list);
    }
    if (follows_all_writes && (kind == Kind::atomic_write || kind == Kind::flag_write))
      read_shared(space).keep_newest(list, 0);
  }

  for (ShadowCell& earlier : cell.others) {
    const AccessDescriptor& its = descriptor_of(earlier);
    if (earlier.time() != 0 && ((follows_all_writes && its.is_strong() && its.writes()) ||
                                (its.role == descriptor.role && is_plainly_before(earlier, own, space)))) {
      earlier = {};
    }
  }
  if (cell.others[0].time() != 0 && cell.others[1].time() != 0) make_room(cell, own, space);
  const ShadowCell other = cell.others[0].time() != 0 ? cell.others[0] : cell.others[1];
  const bool is_alone = other.time() == 0;
  cell.place[event.shadow.count] =
      (is_alone ? own : other)
          .as_shared(!is_alone, cell.more != nullptr ? ShadowCell::overflowed : ShadowCell::unsaturated);
  if (!is_alone) cell.place[2 * event.shadow.count] = own;
}

/// Both places are taken. This empties the second.
void Races::make_room(Cell& cell, ShadowCell own, Space space) {
  auto& [first, second] = cell.others;
  const auto role_of = [&](ShadowCell access) { return descriptor_of(access).role; };
  if (role_of(first) == role_of(own) &&
      (role_of(second) != role_of(own) || distance(second, own, space) > distance(first, own, space))) {
    std::swap(first, second);
  }
  const ShadowCell moved = std::exchange(second, {});
  const Kind kind = descriptor_of(moved).kind;
  if (role_of(first) == role_of(own) && two_suffice(kind, distance(first, own, space))) return;

  ReadSharedState& state = read_shared(space);
  if (cell.more == nullptr) cell.more = state.make(cell.place);
  if (cell.more == nullptr) return;
  std::vector<ShadowCell>& list = (*cell.more)[kind];
  if (two_suffice(kind, INT_MAX)) {
    const auto is_like = [&](ShadowCell listed) { return role_of(listed) == role_of(moved); };
    if (ordering_.is_in_group(moved, space)) {
      state.remove_if(list, [&](ShadowCell listed) {
        return is_like(listed) && ordering_.is_plainly_before(listed, moved.item(), space);
      });
    }
    const auto away = [&](ShadowCell listed) { return is_like(listed) ? distance(listed, moved, space) : -1; };
    const ShadowCell furthest = list.empty() ? moved : std::ranges::max(list, {}, away);
    if (two_suffice(kind, away(furthest)))
      state.remove_if(list, [&](ShadowCell listed) { return is_like(listed) && listed != furthest; });
  }
  state.append(list, moved);
}

void Races::record(const Event& event) {
  settle();
  reported_ = is_aliased_ = false;
  const RaceShadow& shadow = event.shadow;
  if (shadow.cold) shadow.cold->pack_oldest();
  if (shadow.space == global_space) ordering_.note_global_access(event.item);
  const ShadowCell own(ordering_.now(), event.item, event.site);
  const std::size_t end = (event.offset + event.size) >> shadow.shift;
  for (std::size_t index = event.offset >> shadow.shift; index < end; ++index) {
    Cell cell = load(shadow, index, ordering_.horizon(shadow.space));
    if (descriptor_of(own).kind == Kind::write) {
      write_cell(event, cell, own);
    } else {
      share_cell(event, cell, own);
    }
  }
}

void Races::access(const Event& event) {
  const AccessDescriptor& descriptor = descriptors_[event.site];
  const Site& site = report_.site(event.site);
  // A later time must tell what a tested read has seen, and what has happened since a copy began or a lock was taken.
  if (descriptor.has(is_asynchronous | is_tested)) ordering_.tick();
  const StrongAccess strong{
      event.item, event.access().address, event.shadow.space,
      descriptor.has(is_ticket) ? static_cast<MemoryOrder>(site.order | order_acquire) : site.order, site.scope};
  const bool swaps = descriptor.has(compares) && descriptor.writes();
  if (descriptor.observes || (site.order & order_acquire) != 0) ordering_.observe(strong, swaps);
  if (descriptor.has(takes_lock) || !group_->locks.empty()) follow_lock(event);
  record(event);
  if (descriptor.has(is_asynchronous)) {
    GroupRaces::ItemCopies& own = copies_of(event.item);
    own.pending.push_back(
        {&event.shadow, event.offset, event.size, {ordering_.now(), event.item, event.site}, own.batch});
  }
  if (!descriptor.is_strong()) return;
  const bool ends_sequence = site.access == AccessKind::write && ordering_.end_sequence(strong);
  if (descriptor.writes()) ordering_.release(strong);
  const bool has_missed = !buffers_.rest() && pass_buffers(event, ends_sequence);
  if (hands_over_) note_hand_over(event, has_missed);
}

void Races::follow_lock(const Event& event) {
  if (group_->locks.size() <= event.item) group_->locks.resize(event.item + 1);
  GroupRaces::Lock& held = group_->locks[event.item];
  const AccessDescriptor& descriptor = descriptors_[event.site];
  const std::uint64_t address = event.access().address;
  const bool is_unguarded = held.address != 0 && held.acquired_scope < held.scope;
  if (!descriptor.has(takes_lock) && (address != held.address || !descriptor.writes())) {
    if (is_unguarded && !descriptor.has(is_atomic)) unguarded_[{ordering_.now(), event.item}] = held;
    return;
  }
  if (is_unguarded) --group_->unguarded_locks;
  held = {};
  if (!descriptor.has(takes_lock)) return;
  const Site& site = report_.site(event.site);
  held = {address, site.unlocked, event.shadow.space == local_space ? scope_group : site.scope};
  ++group_->unguarded_locks;
  if ((site.order & order_acquire) != 0) guard_lock(event.item, site.scope);
}

void Races::guard_lock(std::uint32_t item, MemoryScope scope) {
  if (item >= group_->locks.size()) return;
  GroupRaces::Lock& held = group_->locks[item];
  if (held.address == 0 || held.acquired_scope >= held.scope) return;
  held.acquired_scope = scope;
  if (scope >= held.scope) --group_->unguarded_locks;
}

}  // namespace simgpu::sim
