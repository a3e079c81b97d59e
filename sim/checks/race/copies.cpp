// Asynchronous copies, which are under way until their own wait.
#include <algorithm>

#include "checks/race/races.hpp"

namespace simgpu::sim {

GroupRaces::ItemCopies& Races::copies_of(std::uint32_t item) {
  if (group_->copies.size() <= item) group_->copies.resize(item + 1);
  return group_->copies[item];
}

std::uint64_t Races::begin_copy(std::uint32_t item, std::uint64_t event) {
  GroupRaces::ItemCopies& own = copies_of(item);
  return own.batch = event != 0 ? event : ++own.events;
}

void Races::await_copy(std::uint32_t item, std::uint64_t event) {
  for (GroupRaces::Copy& copy : copies_of(item).pending) copy.is_awaited |= copy.batch == event;
}

void Races::commit_copies(std::uint32_t item) { ++copies_of(item).batch; }

void Races::wait_for_copies(std::uint32_t item, std::uint32_t batches_left) {
  GroupRaces::ItemCopies& own = copies_of(item);
  const auto rest = std::ranges::find_if(
      own.pending, [&](const GroupRaces::Copy& copy) { return copy.batch + batches_left >= own.batch; });
  const std::span ended(own.pending.begin(), rest);
  for (const GroupRaces::Copy& copy : ended) check_copy(copy);
  for (const GroupRaces::Copy& copy : ended) record({*copy.shadow, copy.offset, copy.size, item, copy.access.site()});
  settle();
  own.pending.erase(own.pending.begin(), rest);
}

bool Races::is_under_way(ShadowCell access, Space space) const {
  return ordering_.is_in_group(access, space) && access.item() < group_->copies.size() &&
         std::ranges::count(group_->copies[access.item()].pending, access.as_shared(false),
                            &GroupRaces::Copy::access) != 0;
}

// A barrier may have made an access harmless to others since, but its cell still has it or a later one.
void Races::check_copy(const GroupRaces::Copy& copy) {
  settle();
  reported_ = false;
  const RaceShadow& shadow = *copy.shadow;
  const AccessDescriptor& descriptor = descriptor_of(copy.access);
  for (std::size_t index = copy.offset >> shadow.shift; index < (copy.offset + copy.size) >> shadow.shift; ++index) {
    const Cell cell = load(shadow, index, copy.access.time());
    for (const ShadowCell since : {cell.write, cell.others[0], cell.others[1]}) {
      if (since.time() == 0 || since.as_shared(false) == copy.access) continue;
      const bool has_same_value = cell.write.is_shared() && descriptor.writes() && descriptor_of(since).writes();
      if (!has_same_value && conflict(descriptor, descriptor_of(since), false))
        report(copy.access, since, {shadow.region->base + copy.offset, copy.size}, shadow.space);
    }
  }
}

// The wait is the whole group's, so the copy then counts as made before the group began.
void Races::end_awaited_copies() {
  for (GroupRaces::ItemCopies& own : group_->copies) {
    for (const GroupRaces::Copy& copy : own.pending) {
      if (!copy.is_awaited) continue;
      check_copy(copy);
      const RaceShadow& shadow = *copy.shadow;
      const ShadowCell early(ordering_.group().start, copy.access.item(), copy.access.site());
      for (std::size_t index = copy.offset >> shadow.shift; index < (copy.offset + copy.size) >> shadow.shift;
           ++index) {
        const Cell cell = load(shadow, index, copy.access.time());
        ShadowCell& first = cell.place[shadow.count];
        if (cell.write.as_shared(false) == copy.access) *cell.place = early;
        if (cell.others[0] == copy.access)
          first = early.as_shared(first.is_shared(),
                                  cell.more != nullptr ? ShadowCell::overflowed : ShadowCell::unsaturated);
        if (cell.others[1] == copy.access) cell.place[2 * shadow.count] = early;
        if (cell.more != nullptr) std::ranges::replace((*cell.more)[Kind::read], copy.access, early);
      }
    }
    std::erase_if(own.pending, [](const GroupRaces::Copy& copy) { return copy.is_awaited; });
  }
}

// A CUDA thread may end before its copy does.
void Races::end_all_copies() {
  const GroupRaces::Copy* last = nullptr;
  for (const GroupRaces::ItemCopies& own : group_->copies) {
    for (const GroupRaces::Copy& copy : own.pending) check_copy(*(last = &copy));
  }
  if (last == nullptr || !groups_copy_) return;
  report_.add(
      Finding::Kind::data_race, {last->access.site(), scene_.work_item(ordering_.group().index, last->access.item())},
      "the group ends with no wait_group_events for this asynchronous copy, which races with whatever comes next");
}

}  // namespace simgpu::sim
