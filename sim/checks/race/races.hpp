/// The `race` check: which earlier accesses each cell of memory must remember, and how a new one is judged by them.
///
/// A cell keeps its last plain write and two other accesses. A plain write is judged by all that is kept and replaces
/// it, since whatever races with those accesses from then on races with the write too.
///
/// Two places are usually enough for any number of like accesses. Barriers order work-items in nested sets: a warp, a
/// group, the grid. So whatever is ordered after the newest access and the one furthest from it is ordered after all of
/// them. Fences, named barriers and partial masks order any set, so in a kernel that has them the others go to the
/// `ReadSharedState`. So does a third kind of access.
#pragma once

#include <bit>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "abi/abi.hpp"
#include "checks/race/ordering.hpp"
#include "checks/race/race_shadow.hpp"
#include "checks/race/read_shared_state.hpp"
#include "checks/race/store_buffers.hpp"
#include "checks/scene.hpp"

namespace simgpu::sim {

using CellBytes = std::array<std::byte, 16>;

/// What the race check keeps for a resident group beside its `GroupOrder`.
struct GroupRaces {
  /// One access of an asynchronous copy that is under way.
  struct Copy {
    RaceShadow* shadow;
    std::uint64_t offset, size;
    ShadowCell access;
    std::uint64_t batch;
    bool is_awaited = false;
  };
  struct ItemCopies {
    std::vector<Copy> pending;
    std::uint64_t batch = 0;   ///< Of the next copy: its commit group or its event.
    std::uint64_t events = 0;  ///< How many it has made.
  };
  struct Lock {
    std::uint64_t address = 0;  ///< 0 for none.
    std::uint64_t unlocked = 0;
    MemoryScope scope = scope_device;  ///< That an acquire needs, to guard all that the lock can.
    int acquired_scope = -1;
  };
  /// The work-items that have stored one value with no order.
  struct Writers {
    CellBytes value{};
    std::vector<ShadowCell> accesses;
  };
  /// A read that has waited for a flag.
  struct Receipt {
    std::uint64_t address = 0;  ///< 0 for none.
    ShadowCell access{};
  };

  ReadSharedState read_shared;  ///< Of local memory.
  std::unordered_map<const ShadowCell*, Writers> writers;
  std::vector<ItemCopies> copies;  ///< Of each work-item, once one has made any.
  std::vector<Lock> locks;         ///< The one that each work-item has taken last and still holds.
  std::size_t unguarded_locks = 0;
  std::vector<Receipt> receipts;  ///< Each work-item's last.
  Receipt last_receipt;
};

class Races {
 public:
  /// One access, which is about to happen. It is of whole cells.
  struct Event {
    RaceShadow& shadow;
    std::uint64_t offset, size;
    std::uint32_t item;
    SiteId site;

    [[nodiscard]] Access access() const { return {shadow.region->base + offset, size}; }
  };

  /// With `interleaves`, a work-item may have more than one turn.
  Races(std::span<const Site> sites, bool interleaves, Ordering& ordering, Report& report, const Scene& scene);

  void switch_to(GroupRaces& group, bool starts);
  /// Records the usual access, of one cell and plainly with no race. Returns false, having done nothing, for any other.
  template <Space space>
  bool access_quickly(RaceShadow& shadow, std::uint64_t offset, std::uint64_t size, std::uint32_t item, SiteId site);
  void access(const Event& event);
  /// Judges the last write, if that had to wait to see what it stored. Call it before another work-item's turn.
  void settle() {
    if (!undecided_.empty()) decide();
  }
  void fence(std::uint32_t item, std::uint32_t spaces, const Site& site);
  /// `flags` are `SyncFlags`.
  void pass_barrier(std::uint32_t flags);
  /// Every work-item of the group has ended.
  void end_group();

  // The weak outcomes that `StoreBuffers` gives.
  /// What the read that was recorded last gets, if it has missed a write.
  std::optional<std::uint64_t> take_late_value() { return std::exchange(late_value_, std::nullopt); }
  /// The work-item's next access is sequentially consistent.
  void order_totally(std::uint32_t item);
  /// Some of the group's work-items synchronise.
  void show_groups_writes() { buffers_.drain(ordering_.group().index); }
  void show_all_writes() { buffers_.clear(); }

  // An asynchronous copy is checked as an access when it begins. At its wait, whatever has touched its bytes in the
  // meantime races with it, and it counts as made then. These are in copies.cpp.
  /// OpenCL's copies belong to an event: the given one, or a new one for 0. Returns it.
  std::uint64_t begin_copy(std::uint32_t item, std::uint64_t event);
  /// The event's copies end at the next barrier that `awaits_copies`.
  void await_copy(std::uint32_t item, std::uint64_t event);
  /// PTX's belong to the batch that the work-item commits next.
  void commit_copies(std::uint32_t item);
  void wait_for_copies(std::uint32_t item, std::uint32_t batches_left);

 private:
  using Kind = AccessDescriptor::Kind;

  /// What one cell remembers, while an access is judged by it. An empty place has the time 0.
  struct Cell {
    ShadowCell* place;
    const std::byte* host;
    ShadowCell write;
    std::array<ShadowCell, 2> others;
    ReadSharedState::Lists* more;
  };
  /// Two stores to one cell with no order, which race only if their values differ.
  struct Undecided {
    ShadowCell earlier, later;
    Access access;
    Space space;
    const std::byte* host;
    CellBytes before;
    std::size_t bytes;
    ShadowCell* place;
  };
  /// The last strong write of a work-item, or of any in a group, to what may be a flag.
  struct Signal {
    Time time = 0;
    Time follows = 0;  ///< Their accesses before this time come before it in their program.
  };

  /// Of two accesses in one group: the further apart, the more it takes to order both before a third.
  static int distance(ShadowCell a, ShadowCell b) { return std::bit_width(a.item() ^ b.item()); }
  [[nodiscard]] int distance(ShadowCell a, ShadowCell b, Space space) const;
  [[nodiscard]] const AccessDescriptor& descriptor_of(ShadowCell access) const { return descriptors_[access.site()]; }
  /// `first` and `second` are like accesses to local memory by two work-items.
  void note_saturation(ShadowCell write, ShadowCell& first, ShadowCell second, Time horizon) const {
    if (write.time() >= horizon || distance(first, second) < saturating_distance_) return;
    const Kind kind = descriptor_of(first).kind;
    if (kind == Kind::read) first = first.as_shared(true, ShadowCell::read_shared);
    if (kind == Kind::atomic_write && !has_late_writes_) first = first.as_shared(true, ShadowCell::update_shared);
  }

  // What cells remember, in races.cpp
  void record(const Event& event);
  ReadSharedState& read_shared(Space space) { return space == local_space ? group_->read_shared : read_shared_; }
  Cell load(const RaceShadow& shadow, std::size_t index, Time horizon);
  void write_cell(const Event& event, Cell& cell, ShadowCell own);
  void share_cell(const Event& event, Cell& cell, ShadowCell own);
  void make_room(Cell& cell, ShadowCell own, Space space);
  /// Whether the newest of some like accesses, and the one that is this far from it, can stand for all of them.
  [[nodiscard]] bool two_suffice(Kind kind, int furthest) const;
  void follow_lock(const Event& event);
  void guard_lock(std::uint32_t item, MemoryScope scope);

  // The rules, in judge.cpp
  [[nodiscard]] bool is_plainly_before(ShadowCell earlier, ShadowCell own, Space space) const;
  bool is_before(ShadowCell earlier, ShadowCell own, Space space);
  bool has_observed(const Cell& cell, ShadowCell write, ShadowCell own, Space space);
  [[nodiscard]] bool has_stored_it(const Event& event, const Cell& cell, ShadowCell own) const;
  [[nodiscard]] bool lacks_acquire(ShadowCell earlier, ShadowCell own, Space space) const;
  /// Returns whether the two are stores whose values will decide.
  bool judge(const Event& event, const Cell& cell, ShadowCell earlier, ShadowCell own);
  void check_aliasing(const Event& event, const Cell& cell, ShadowCell own);
  void decide();
  void report(ShadowCell earlier, ShadowCell later, const Access& access, Space space, std::string_view cause = {});

  // Data that is handed over in atomics, in publishing.cpp
  void note_hand_over(const Event& event, bool has_missed);
  [[nodiscard]] bool is_signalled(ShadowCell write, const GroupRaces::Receipt& receipt, Space space) const;
  void check_publishing(const Event& event, const Cell& cell, ShadowCell own);

  // These are in late_writes.cpp, and return whether the access has missed a write.
  bool pass_buffers(const Event& event, bool ends_sequence);
  bool read_buffered(const Event& event, StoreBuffers::Access access);

  GroupRaces::ItemCopies& copies_of(std::uint32_t item);
  [[nodiscard]] bool is_under_way(ShadowCell access, Space space) const;
  void check_copy(const GroupRaces::Copy& copy);
  void end_awaited_copies();
  void end_all_copies();

  std::vector<AccessDescriptor> descriptors_;
  Ordering& ordering_;
  Report& report_;
  const Scene& scene_;
  GroupRaces* group_ = nullptr;
  ReadSharedState read_shared_;  // of global memory
  std::vector<Undecided> undecided_;
  /// The locks under which a work-item has made accesses before it acquired, by the time and the work-item.
  std::map<std::pair<Time, std::uint32_t>, GroupRaces::Lock> unguarded_;
  /// By the address, the group and the work-item.
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint32_t>, Signal> signals_;
  bool has_late_writes_;
  StoreBuffers buffers_{has_late_writes_};
  std::optional<std::uint64_t> late_value_;
  std::size_t last_index_ = 0;  // of the cell that was loaded last
  bool interleaves_;
  bool groups_copy_;  // as in OpenCL, where any work-item may be the one that copies
  bool orders_any_set_ = false, has_partial_masks_ = false, has_group_scope_ = false, hands_over_ = false;
  int saturating_distance_ = 1;  // that of two warps, if lanes of a warp can be ordered without the others
  bool reported_ = false, is_aliased_ = false;  // for the access at hand
};

template <Space space>
[[gnu::always_inline]] inline bool Races::access_quickly(RaceShadow& shadow, std::uint64_t offset, std::uint64_t size,
                                                         std::uint32_t item, SiteId site) {
  const AccessDescriptor descriptor = descriptors_[site];
  if (size >> shadow.shift != 1 || !descriptor.is_simple || !undecided_.empty() || group_->unguarded_locks != 0 ||
      (descriptor.is_strong() && (ordering_.has_fences() || !buffers_.rest()))) {
    return false;
  }
  if (space == global_space && shadow.cold && !shadow.cold->try_use(offset >> shadow.shift)) return false;
  const Time horizon = ordering_.horizon(space);
  ShadowCell* cells = shadow.cells.as<ShadowCell>() + (offset >> shadow.shift);
  const auto is_harmless = [&](ShadowCell earlier) {
    return earlier.time() < horizon || ordering_.is_plainly_before(earlier, item, space);
  };
  if (!is_harmless(cells[0])) return false;
  if (space == global_space) {
    if (descriptor.may_be_stale && cells[0].time() >= horizon && aliases(descriptor, descriptor_of(cells[0])))
      return false;
    ordering_.note_global_access(item);
  }

  const ShadowCell own(ordering_.now(), item, site);
  ShadowCell& first = cells[shadow.count];
  ShadowCell& second = cells[2 * shadow.count];
  const bool has_second = first.is_shared() && second.time() >= horizon;
  if (descriptor.kind == Kind::write) {
    if (has_second || first.has_overflowed() || !is_harmless(first)) return false;
    cells[0] = own;
    if (first.time() >= horizon) first = {};
  } else if (first.time() < horizon) {
    if (has_second) return false;
    first = own;
  } else if (descriptor_of(first).role != descriptor.role || first.has_overflowed()) {
    return false;
  } else if (has_second) {
    const GroupOrder& group = ordering_.group();
    if (descriptor_of(second).role != descriptor.role || orders_any_set_ || has_partial_masks_) return false;
    if (space == local_space || first.time() >= group.start) {
      if (group.last_warp_sync != 0 || first.item() == item) return false;
      if (space == global_space &&
          std::min(first.time(), second.time()) < std::max(group.barrier[space], ordering_.turn_start())) {
        return false;
      }
      if (distance(second, own) > distance(first, own)) first = second.as_shared();
    }
    second = own;
    if (space == local_space) note_saturation(cells[0], first, second, horizon);
  } else if (ordering_.is_plainly_before(first, item, space)) {
    first = own;
  } else {
    second = own;
    first = first.as_shared();
    if (space == local_space) note_saturation(cells[0], first, second, horizon);
  }
  return true;
}

}  // namespace simgpu::sim
