// The rules by which two accesses race, and the findings that say so.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "checks/race/races.hpp"
#include "core/signature.hpp"

namespace simgpu::sim {
namespace {

/// Of one value in one cell. It is several for each work-item of the largest group.
constexpr std::ptrdiff_t most_writers = 1 << 14;

/// Triton has every thread that has it store a reduction's result, in shared memory that only its compiler names. Fused
/// products make their last bits differ, and any one of them will do.
bool is_tritons_choice(ShadowCell earlier, ShadowCell later, const Target& target) {
  return target.name == tritons_memory && earlier.site() == later.site();
}

}  // namespace

bool Races::is_plainly_before(ShadowCell earlier, ShadowCell own, Space space) const {
  if (groups_copy_ && descriptor_of(own).has(is_asynchronous))
    return ordering_.is_in_group(earlier, space) && earlier.time() < ordering_.group().barrier[space];
  return ordering_.is_plainly_before(earlier, own.item(), space);
}

bool Races::is_before(ShadowCell earlier, ShadowCell own, Space space) {
  // A volatile or an atomic passes the cache that an acquire would have to empty.
  return is_plainly_before(earlier, own, space) ||
         ordering_.has_acquired(earlier, own.item(), space, descriptor_of(own).has(is_volatile | is_atomic));
}

/// Whether a tested read of the cell comes between the write and `own`.
bool Races::has_observed(const Cell& cell, ShadowCell write, ShadowCell own, Space space) {
  const AccessDescriptor& later = descriptor_of(own);
  if (!descriptor_of(write).is_strong() || !descriptor_of(write).writes()) return false;
  // A volatile store that a flag has read is an atomic, whoever has read it.
  const bool any_reader_counts = descriptor_of(write).kind == Kind::flag_write && later.is_strong();
  const auto is_between = [&](ShadowCell reader) {
    return reader.time() > write.time() && descriptor_of(reader).has(later.is_plain_store() ? is_tested : is_awaited) &&
           (any_reader_counts || is_before(reader, own, space));
  };
  const auto is_in = [&](const auto& accesses) { return std::any_of(accesses.rbegin(), accesses.rend(), is_between); };
  return is_in(cell.others) ||
         (cell.more != nullptr && (is_in((*cell.more)[Kind::observation]) || is_in((*cell.more)[Kind::atomic_write])));
}

/// Several have stored the cell's value. An access that follows any one of those stores finds that value.
bool Races::has_stored_it(const Event& event, const Cell& cell, ShadowCell own) const {
  const Space space = event.shadow.space;
  if (ordering_.has_acquired_any(own.item(), space)) return true;
  const auto writers = group_->writers.find(cell.place);
  if (writers == group_->writers.end()) return false;
  return std::memcmp(writers->second.value.data(), cell.host, std::size_t{1} << event.shadow.shift) == 0 &&
         std::ranges::any_of(writers->second.accesses,
                             [&](ShadowCell store) { return is_plainly_before(store, own, space); });
}

/// Whether both hold one lock, and the earlier had not acquired. Had they taken it in the other order, nothing would
/// have ordered them.
bool Races::lacks_acquire(ShadowCell earlier, ShadowCell own, Space space) const {
  const auto unguarded = unguarded_.find({earlier.time(), earlier.item()});
  if (unguarded == unguarded_.end() || own.item() >= group_->locks.size()) return false;
  const GroupRaces::Lock& its = unguarded->second;
  const GroupRaces::Lock& held = group_->locks[own.item()];
  return its.address == held.address && its.unlocked == held.unlocked &&
         its.acquired_scope < (ordering_.is_in_group(earlier, space) ? scope_group : scope_device);
}

bool Races::judge(const Event& event, const Cell& cell, ShadowCell earlier, ShadowCell own) {
  const Space space = event.shadow.space;
  if (earlier.time() == 0 || reported_ || is_plainly_before(earlier, own, space)) return false;
  const AccessDescriptor& its = descriptor_of(earlier);
  const AccessDescriptor& later = descriptor_of(own);
  if (!conflict(its, later, has_group_scope_ && !ordering_.is_in_group(earlier, space))) return false;
  if (is_before(earlier, own, space)) {
    if (!its.has(is_atomic) && lacks_acquire(earlier, own, space))
      report(earlier, own, event.access(), space, ", which has taken the same lock with no fence wide enough after it");
    return false;
  }
  if (has_observed(cell, earlier, own, space)) return false;
  if (its.is_plain_store() && later.is_plain_store() && !report_.checks().uniform_writes) {
    const std::size_t bytes = std::size_t{1} << event.shadow.shift;
    undecided_.push_back({earlier, own, event.access(), space, cell.host, {}, bytes, cell.place});
    std::memcpy(undecided_.back().before.data(), cell.host, bytes);
    return true;
  }
  if (!earlier.is_shared() || !has_stored_it(event, cell, own)) report(earlier, own, event.access(), space);
  return false;
}

void Races::decide() {
  for (const Undecided& pair : undecided_) {
    if (std::memcmp(pair.before.data(), pair.host, pair.bytes) != 0 &&
        !is_tritons_choice(pair.earlier, pair.later, scene_.target_at(pair.access.address))) {
      report(pair.earlier, pair.later, pair.access, pair.space);
      continue;
    }
    if (descriptor_of(pair.later).kind != Kind::write) continue;
    *pair.place = pair.later.as_shared();
    // Otherwise a work-item that has stored the value is still the last to have done so when it reads.
    if (!interleaves_) continue;
    auto& [value, accesses] = group_->writers[pair.place];
    if (std::exchange(value, pair.before) != pair.before) accesses.clear();
    if (accesses.empty() && ordering_.is_in_group(pair.earlier, pair.space)) accesses.push_back(pair.earlier);
    if (std::ssize(accesses) >= most_writers) accesses.erase(accesses.begin(), accesses.end() - most_writers / 2);
    if (accesses.empty() || accesses.back() != pair.later) accesses.push_back(pair.later);
  }
  undecided_.clear();
}

void Races::check_aliasing(const Event& event, const Cell& cell, ShadowCell own) {
  const AccessDescriptor& read = descriptor_of(own);
  for (const ShadowCell write : {cell.write, cell.others[0], cell.others[1]}) {
    if (write.time() == 0 || !descriptor_of(write).writes() || !aliases(read, descriptor_of(write))) continue;
    // The cells of one access are one occurrence.
    if (std::exchange(is_aliased_, true)) return;
    const Access access = event.access();
    const Target target = scene_.target_at(access.address);
    const Occurrence at{own.site(), scene_.work_item(ordering_.group().index, own.item()), write.site()};
    report_.add(Finding::Kind::aliasing, at, target.base, [&](Finding& finding) {
      finding.message =
          fmt::format("{} may miss a write of this launch, {}", describe_access(AccessKind::read, access, target),
                      read.has(is_read_only) ? "since it goes through the read-only cache"
                                             : "which went through another parameter in spite of `restrict`");
      attach_target(finding, access, target);
    });
  }
}

void Races::report(ShadowCell earlier, ShadowCell later, const Access& access, Space space, std::string_view cause) {
  if (std::exchange(reported_, true)) return;
  const auto item_of = [&](ShadowCell made) { return scene_.work_item(ordering_.group_of(made, space), made.item()); };
  const Target target = scene_.target_at(access.address);
  const auto side_of = [&](ShadowCell made) -> Finding::Conflict::Side {
    return {ordering_.group_of(made, space), made.item(), report_.site(made.site()).access != AccessKind::read};
  };
  const Finding::Conflict conflict{
      static_cast<std::int64_t>(access.address - target.base), access.size, {side_of(later), side_of(earlier)}};
  bool is_first = false;
  report_.add(
      Finding::Kind::data_race, {later.site(), item_of(later), earlier.site()}, target.base, [&](Finding& finding) {
        const AccessDescriptor& its = descriptor_of(earlier);
        const AccessKind kind = report_.site(earlier.site()).access;
        std::string what = kind == AccessKind::read ? "a read" : "a write";
        if (kind == AccessKind::update) what = "an atomic update";
        if (its.has(is_asynchronous)) what = "an asynchronous copy";
        what +=
            is_under_way(earlier, space) ? " that nothing has waited for" : " by " + report_.describe(item_of(earlier));
        what += cause;
        if (its.is_strong() && descriptor_of(later).is_strong() &&
            (its.in_group_only || descriptor_of(later).in_group_only))
          what += fmt::format(", since one is atomic only within its {}", report_.terms().group);
        finding.message =
            fmt::format("{} races with {}", describe_access(report_.site(later.site()).access, access, target), what);
        attach_target(finding, access, target);
        finding.conflicts = {conflict};
        is_first = true;
      });
  if (!is_first) report_.add_conflict(later.site(), conflict);
}

}  // namespace simgpu::sim
