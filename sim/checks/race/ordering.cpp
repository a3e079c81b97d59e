#include "checks/race/ordering.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr std::array<std::uint32_t, 2> flag_of_space{fences_local, fences_global};
constexpr std::uint32_t both_spaces = fences_local | fences_global;

template <class Map>
typename Map::mapped_type* entry_in(Map& map, const typename Map::key_type& key) {
  if (map.empty()) return nullptr;
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

}  // namespace

Ordering::Ordering(Time& clock, std::size_t group_items, std::span<const Site> sites)
    : clock_(clock),
      now_(clock),
      launch_start_(clock + 1),
      items_(group_items),
      has_group_scope_(std::ranges::any_of(sites, [](const Site& site) {
        return site.scope == scope_group && (site.is_fence || (site.spaces & fences_global) != 0);
      })) {}

Time Ordering::tick() {
  if (now_ == ShadowCell::max_time) {
    fail(Errc::unsupported,
         "the race check counts at most {} synchronisations and groups in a launch; split it, or use the checks "
         "all,-race",
         ShadowCell::max_time / 2);
  }
  return ++now_;
}

void Ordering::switch_to(GroupOrder& group, std::uint64_t index, bool starts) {
  group_ = &group;
  turn_start_ = tick();
  // A group's `start` may become the time of a copy that it has waited for, so a first turn is kept.
  if (!std::exchange(turn_is_kept_, starts)) turns_.pop_back();
  turns_.push_back({turn_start_, index});
  if (!starts) return;
  // The times in `lanes`, `fences` and `released` are older than anything that this group does, so they can stay.
  group.index = index;
  group.start = now_;
  group.any_barrier = tick();
  group.barrier = {now_, now_};
  group.first_fence = group.last_fence = group.last_warp_sync = 0;
  group.items.clear();
  group.items_differ = group.has_accessed_after_fence = false;
  if (!group.sequences.empty()) group.sequences.clear();
  if (!group.named_barriers.empty()) group.named_barriers.clear();
}

void Ordering::end_group() {
  const auto ended = histories_.extract(group_->index);
  if (ended.empty() || !ended.mapped().is_published) return;
  const auto& [events, snapshots, last_release, is_published] = ended.mapped();
  ended_histories_.emplace(ended.key(),
                           History{{events, &ended_memory_}, {snapshots, &ended_memory_}, last_release, true});
}

// Neighbouring cells were mostly written in neighbouring turns, so the search widens from where the last one ended.
std::size_t Ordering::find_turn(Time time) const {
  std::size_t low = std::min(last_found_turn_, turns_.size() - 1), high = low + 1;
  for (std::size_t step = 1; low != 0 && turns_[low].start > time; step *= 4) low -= std::min(low, step);
  for (std::size_t step = 1; high < turns_.size() && turns_[high].start <= time; step *= 4) high += step;
  const std::span near = std::span(turns_).first(std::min(high, turns_.size())).subspan(low);
  return last_found_turn_ = low + (std::ranges::upper_bound(near, time, {}, &Turn::start) - near.begin()) - 1;
}

std::uint64_t Ordering::group_of(ShadowCell access, Space space) const {
  if (space == local_space || access.time() >= turn_start_) return group_->index;
  const auto has_it = [&](std::size_t turn) {
    return turn + 1 < turns_.size() && turns_[turn].start <= access.time() && access.time() < turns_[turn + 1].start;
  };
  std::size_t& turn = found_turns_[access.time() % found_turns_.size()];
  if (!has_it(turn)) turn = find_turn(access.time());
  require(turn < turns_.size(), "an access that the race check keeps was made in a turn that it has kept");
  return turns_[turn].group;
}

ItemOrder& Ordering::order_of(std::uint32_t item) {
  group_->items.resize(items_);
  group_->items_differ = true;
  return group_->items[item];
}

void Ordering::merge(ItemOrder& into, const ItemOrder& from, std::uint32_t spaces) {
  for (std::size_t i = 0; i < 2; ++i) {
    if ((spaces & flag_of_space[i]) != 0) into.acquired[i] = graph_.join(into.acquired[i], from.acquired[i]);
    into.observed[i] = graph_.join(into.observed[i], from.observed[i]);
    into.fenced[i] = graph_.join(into.fenced[i], from.fenced[i]);
  }
  into.polled = graph_.join(into.polled, from.polled);
}

/// If every work-item has come to the barrier with a like fence after its last access, one event can stand for them
/// all.
void Ordering::merge_fences() {
  const GroupOrder& group = *group_;
  auto& events = histories_[group.index].events;
  const auto is_recent = [&](Time time) { return time > group.any_barrier; };
  const auto first = std::ranges::upper_bound(events, group.any_barrier, {}, &ReleaseEvent::time);
  const auto is_like_the_last = [&](const ReleaseEvent& event) {
    return event.location == 0 && event.spaces == events.back().spaces &&
           event.fences_device == events.back().fences_device;
  };
  if (first == events.end() || !std::ranges::all_of(group.fences, is_recent) ||
      !std::all_of(first, events.end(), is_like_the_last)) {
    return;
  }
  events.erase(first, events.end() - 1);
  events.back().item = all_items;
}

void Ordering::pass_barrier(std::uint32_t flags) {
  GroupOrder& group = *group_;
  // The order of accesses to local memory is not followed, but a barrier that fences it leaves none to judge.
  if (!std::exchange(group.has_accessed_after_fence, false) && group.last_fence > group.any_barrier &&
      (flags & fences_local) != 0) {
    merge_fences();
  }
  group.any_barrier = tick();
  for (const Space space : {local_space, global_space}) {
    if ((flags & flag_of_space[space]) != 0) group.barrier[space] = now_;
  }
  if (!group.items_differ) return;
  ItemOrder all;
  for (const ItemOrder& item : group.items) merge(all, item, flags);
  for (ItemOrder& item : group.items) {
    for (const Space space : {local_space, global_space}) {
      if ((flags & flag_of_space[space]) == 0) all.acquired[space] = item.acquired[space];
    }
    item = all;
  }
  group.items_differ = (flags & both_spaces) != both_spaces;
}

void Ordering::synchronize_warp(std::uint32_t first_item, std::uint32_t lanes) {
  GroupOrder& group = *group_;
  group.lanes.resize(items_);
  group.last_warp_sync = tick();
  LaneTimes times{};
  ItemOrder all;
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const std::uint32_t item = first_item + std::countr_zero(rest);
    for (std::size_t lane = 0; lanes != ~0U && lane < times.size(); ++lane)
      times[lane] = std::max(times[lane], group.lanes[item][lane]);
    times[item % 32] = now_;
    if (group.items_differ) merge(all, group.items[item], both_spaces);
  }
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    const std::uint32_t item = first_item + std::countr_zero(rest);
    group.lanes[item] = times;
    if (group.items_differ) group.items[item] = all;
  }
}

void Ordering::arrive(std::uint32_t barrier, std::uint32_t item) {
  GroupOrder::NamedBarrier& state = group_->named_barriers[barrier];
  ReleaseSequence& arrivals = state.arrivals;
  if (arrivals.location == 0) arrivals.location = add_location(0);
  merge(state.known, order_of(item), both_spaces);
  if (group_->last_fence != 0)
    state.follows_device_fence |= std::exchange(group_->device_fences[item], 0) >= group_->first_fence;
  ReleaseEvent& event = add_event(item);
  event.location = arrivals.location;
  event.spaces = both_spaces;
  event.fences_itself_only = true;
  arrivals.latest = graph_.release(arrivals.location, arrivals.latest, {}, event.time);
  histories_[group_->index].last_release = now_;
}

void Ordering::pass_named_barrier(std::uint32_t barrier, std::span<const std::uint16_t> waiting) {
  auto [known, arrivals, follows_device_fence] = group_->named_barriers.at(barrier);
  group_->named_barriers.erase(barrier);
  for (Node& acquired : known.acquired) acquired = graph_.join(acquired, arrivals.latest);
  // As after any barrier, one work-item's atomic may release what the others have fenced.
  if (follows_device_fence) known.fenced.fill(known.acquired[global_space]);
  for (const std::uint32_t item : waiting) {
    order_of(item) = known;
    if (follows_device_fence) note_fence(item);
  }
}

Ordering::ReleaseEvent& Ordering::add_event(std::uint32_t item) {
  static_assert(ShadowCell::max_time <= UINT32_MAX && sizeof(ReleaseEvent) == 12);
  has_fences_ = true;
  History& history = histories_[group_->index];
  ClockSnapshot snapshot{tick(), group_->barrier, group_->any_barrier};
  if (group_->last_warp_sync > std::min(snapshot.barrier[local_space], snapshot.barrier[global_space])) {
    if (saved_lanes_.empty() || saved_lanes_.back() != group_->lanes[item]) saved_lanes_.push_back(group_->lanes[item]);
    snapshot.lanes = saved_lanes_.size();
  }
  const auto& known = history.snapshots;
  if (known.empty() || known.back().any_barrier != snapshot.any_barrier || known.back().lanes != snapshot.lanes)
    history.snapshots.push_back(snapshot);
  return history.events.emplace_back(
      ReleaseEvent{.time = static_cast<std::uint32_t>(now_), .item = static_cast<std::uint16_t>(item)});
}

void Ordering::note_fence(std::uint32_t item) {
  group_->fences.resize(items_);
  group_->device_fences.resize(items_);
  group_->fences[item] = group_->last_fence = now_;
  if (group_->first_fence == 0) group_->first_fence = now_;
}

void Ordering::fence(std::uint32_t item, std::uint32_t spaces, MemoryOrder order, MemoryScope scope) {
  require(scope == scope_device || has_group_scope_, "the kernel's sites tell every scope that it uses");
  ItemOrder* own = group_->items.empty() ? nullptr : &order_of(item);
  for (const Space space : {local_space, global_space}) {
    if (own == nullptr || (spaces & flag_of_space[space]) == 0) continue;
    if ((order & order_acquire) != 0) own->acquired[space] = graph_.join(own->acquired[space], own->observed[scope]);
    for (std::size_t narrower = 0; (order & order_release) != 0 && narrower <= scope; ++narrower)
      own->fenced[narrower] = graph_.join(own->fenced[narrower], own->acquired[space]);
  }
  if ((order & order_release) == 0) {
    tick();
    return;
  }
  // A fence that nothing has released is outdone by the work-item's next, so a loop of them keeps one.
  auto& events = histories_[group_->index].events;
  if (!events.empty() && events.back().time == now_ && events.back().item == item && events.back().location == 0 &&
      events.back().spaces == (spaces & both_spaces) && events.back().fences_device == (scope == scope_device)) {
    events.pop_back();
  }
  ReleaseEvent& event = add_event(item);
  event.spaces = spaces & both_spaces;
  event.fences_device = scope == scope_device;
  note_fence(item);
  if (scope == scope_device) group_->device_fences[item] = now_;
}

bool Ordering::follows_a_fence(std::uint32_t item) const {
  return group_->last_fence != 0 &&
         std::max({group_->fences[item], group_->any_barrier, group_->last_warp_sync}) >= group_->first_fence;
}

Ordering::Location Ordering::add_location(Location twin) {
  twins_.push_back(twin);
  return graph_.add_location();
}

ReleaseSequence* Ordering::own_sequence(std::uint64_t address, const ReleaseSequence* twin) {
  ReleaseSequence* own = entry_in(group_->sequences, address);
  return own != nullptr && twins_[own->location] == (twin != nullptr ? twin->location : 0) ? own : nullptr;
}

void Ordering::observe(const StrongAccess& access, bool takes_lock) {
  const ReleaseSequence* wide = access.space == global_space ? entry_in(sequences_, access.address) : nullptr;
  const ReleaseSequence* narrow = own_sequence(access.address, wide);
  const Node near = narrow != nullptr ? narrow->latest : Node{};
  const Node all = graph_.join(wide != nullptr && access.scope == scope_device ? wide->latest : Node{}, near);
  if (all.record == 0) return;
  ItemOrder& own = order_of(access.item);
  own.observed = {graph_.join(own.observed[scope_group], near), graph_.join(own.observed[scope_device], all)};
  if (!takes_lock) own.polled = graph_.join(own.polled, all);
  if ((access.order & order_acquire) == 0) return;
  for (Node& acquired : own.acquired) acquired = graph_.join(acquired, all);
}

// A work-item's store goes on with a sequence in which it has made the last release.
bool Ordering::end_sequence(const StrongAccess& store) {
  auto& sequences = store.space == global_space ? sequences_ : group_->sequences;
  const ReleaseSequence* ended = entry_in(sequences, store.address);
  return ended != nullptr && (ended->group != group_->index || ended->item != store.item) &&
         sequences.erase(store.address) != 0;
}

void Ordering::release(const StrongAccess& access) {
  const bool has_own_fence = (access.order & order_release) != 0;
  if (!has_own_fence && !follows_a_fence(access.item)) return;

  GroupOrder& group = *group_;
  ReleaseSequence* wide = access.space == global_space ? &sequences_[access.address] : nullptr;
  if (wide != nullptr && wide->location == 0) wide->location = add_location(0);
  ReleaseSequence* narrow = own_sequence(access.address, wide);
  if (narrow == nullptr && (wide == nullptr || has_group_scope_))
    narrow = &(group.sequences[access.address] = {add_location(wide != nullptr ? wide->location : 0)});
  for (ReleaseSequence* sequence : {wide, narrow}) {
    if (sequence == nullptr) continue;
    sequence->group = group.index;
    sequence->item = access.item;
  }
  const Location location = (narrow != nullptr ? narrow : wide)->location;
  const bool reaches_device = wide != nullptr && access.scope == scope_device;

  group.released.resize(items_);
  GroupOrder::LastRelease& last = group.released[access.item];
  const Time last_news = std::max({group.last_fence, group.any_barrier, group.last_warp_sync});
  if (!has_own_fence && last.location == location && last.time > last_news) return;

  const ItemOrder own = group.items.empty() ? ItemOrder{} : group.items[access.item];
  std::array<Node, 2> passed_on = own.fenced;
  if (has_own_fence) passed_on.fill(graph_.join(own.acquired[local_space], own.acquired[global_space]));
  History& history = histories_[group.index];
  const bool joins_its_fence = !has_own_fence && history.events.back().time == now_ &&
                               history.events.back().item == access.item && history.events.back().location == 0;
  ReleaseEvent& event = joins_its_fence ? history.events.back() : add_event(access.item);
  if (has_own_fence) {
    event.spaces = both_spaces;
    event.fences_device = access.scope == scope_device;
    event.fences_itself_only = true;
  }
  event.location = location;
  event.reaches_device = reaches_device;
  if (narrow != nullptr)
    narrow->latest = graph_.release(narrow->location, narrow->latest, passed_on[scope_group], event.time);
  if (reaches_device) wide->latest = graph_.release(wide->location, wide->latest, passed_on[scope_device], event.time);
  history.last_release = now_;
  history.is_published |= reaches_device;
  if (reaches_device || wide == nullptr) last = {location, now_};
}

bool Ordering::precedes(Time time, std::uint32_t item, const History& history, const ReleaseEvent& event,
                        std::optional<Space> space) const {
  if (item == event.item || event.item == all_items) return true;
  if (saved_lanes_.empty() && time >= history.snapshots.back().any_barrier) return false;
  const ClockSnapshot& snapshot = std::ranges::upper_bound(history.snapshots, event.time, {}, &ClockSnapshot::time)[-1];
  if (time < (space ? snapshot.barrier[*space] : snapshot.any_barrier)) return true;
  return snapshot.lanes != 0 && item / 32 == event.item / 32U && time < saved_lanes_[snapshot.lanes - 1][item % 32];
}

/// Whether a fence follows the access, and a release that the search has reached follows that fence.
bool Ordering::is_released(ShadowCell access, const History& history, Space space) const {
  const auto end = history.events.end();
  // With no barrier since, only the work-item's own events can follow its access.
  const bool is_alone = saved_lanes_.empty() && access.time() >= history.snapshots.back().any_barrier;
  const auto is_anothers = [&](const ReleaseEvent& event) {
    return is_alone && event.item != access.item() && event.item != all_items;
  };
  int own_scope = -1;  // later fences of the same work-item add nothing, unless they are wider
  for (auto fence = std::ranges::upper_bound(history.events, access.time(), {}, &ReleaseEvent::time); fence != end;
       ++fence) {
    if (is_anothers(*fence) || (fence->spaces & flag_of_space[space]) == 0 ||
        !precedes(access.time(), access.item(), history, *fence, space))
      continue;
    if (fence->item == access.item()) {
      const int scope = fence->fences_device ? scope_device : scope_group;
      if (scope <= own_scope) continue;
      if (!fence->fences_itself_only) own_scope = scope;
    }
    const auto releases_it = [&](const ReleaseEvent& event) {
      const auto is_reached = [&](Location location) {
        return location != 0 && search_.has_reached(location, event.time);
      };
      return !is_anothers(event) &&
             (is_reached(event.location) ||
              (event.reaches_device && fence->fences_device && is_reached(twins_[event.location]))) &&
             precedes(fence->time, fence->item, history, event, std::nullopt);
    };
    if (std::any_of(fence, fence->fences_itself_only ? fence + 1 : end, releases_it)) return true;
    if (is_alone && own_scope == scope_device) break;
  }
  return false;
}

bool Ordering::has_acquired(ShadowCell access, std::uint32_t item, Space space, bool or_polled) {
  if (group_->items.empty()) return false;
  const std::uint64_t group = group_of(access, space);
  const History* history = entry_in(ended_histories_, group);
  if (history == nullptr) history = entry_in(histories_, group);
  if (history == nullptr || history->last_release <= access.time()) return false;
  const ItemOrder& own = group_->items[item];
  search_.start(own.acquired[space], or_polled ? own.polled : Node{});
  do {
    if (is_released(access, *history, space)) return true;
  } while (search_.widen(access.time()));
  return false;
}

}  // namespace simgpu::sim
