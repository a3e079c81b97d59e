/// Happens-before among the work-items of one launch. docs/detection.md states the memory model, and this is how it is
/// computed without a vector clock for each work-item.
///
/// One clock serves the device. It ticks when another group takes over and at each synchronisation, and an access keeps
/// its time, so the time also tells its group.
///
/// Barriers need only times: an access of the group is before all that follows the next barrier that fences its space.
/// A warp's barrier is the same with a time for each pair of lanes.
///
/// Fences and atomics need a history, which each group has: its release fences and its releases, in order. A release is
/// an atomic write after such a fence. It joins the release sequence of its address, which is a location in the
/// `HappensBeforeGraph`, and passes on what its work-item had acquired at the fence, which makes fences cumulative. An
/// atomic read observes the sequence, and an acquire fence turns what was observed into what is acquired. An access is
/// then before a work-item if its group's history has a fence after the access, and a release after that fence, which
/// the work-item's acquired node reaches in the graph.
///
/// Scopes are settled when an edge is made, never in the search. An address has one sequence for the device, and one
/// for each group. A fence of the group's scope feeds and acquires only the latter. A named barrier is a sequence of
/// the group's too, which each arrival joins and each waiter acquires.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "abi/shadow_cell.hpp"
#include "checks/race/happens_before_search.hpp"

namespace simgpu::sim {

enum Space : std::uint8_t { local_space, global_space };

/// For each lane of a warp, the time before which its accesses are ordered before one work-item's next.
using LaneTimes = std::array<Time, 32>;

/// What one work-item knows of others' releases. A barrier gives each of its work-items what any of them knows.
struct ItemOrder {
  using Node = HappensBeforeGraph::Node;

  std::array<Node, 2> acquired{};  ///< By `Space`.
  std::array<Node, 2> observed{};  ///< What a fence of each `MemoryScope` would acquire.
  Node polled{};                   ///< What it has observed other than by taking a lock.
  std::array<Node, 2> fenced{};    ///< What it had acquired at its last release fence of each `MemoryScope`.
};

struct ReleaseSequence {
  HappensBeforeGraph::Location location = 0;
  HappensBeforeGraph::Node latest{};
  std::uint64_t group = 0;  ///< With `item`, who released last.
  std::uint32_t item = 0;
};

/// What a group that is running has synchronised.
struct GroupOrder {
  /// So that a work-item that spins on an atomic releases once.
  struct LastRelease {
    HappensBeforeGraph::Location location = 0;
    Time time = 0;
  };
  struct NamedBarrier {
    ItemOrder known{};
    ReleaseSequence arrivals{};
    bool follows_device_fence = false;
  };

  std::uint64_t index = 0;
  Time start = 0;                 ///< It makes no access at this time, which is before all of its own.
  std::array<Time, 2> barrier{};  ///< The last one that fenced each space.
  Time any_barrier = 0;
  Time first_fence = 0, last_fence = 0;
  std::vector<Time> fences;               ///< Each work-item's last release fence.
  std::vector<Time> device_fences;        ///< The same at the device's scope, until it arrives at a named barrier.
  bool has_accessed_after_fence = false;  ///< Whether a work-item has done both, in that order, since the last barrier.
  Time last_warp_sync = 0;
  std::vector<LaneTimes> lanes;  ///< Of each work-item, once a warp has synchronised.
  std::vector<ItemOrder> items;  ///< Empty until one of them knows something.
  bool items_differ = false;
  std::vector<LastRelease> released;
  std::unordered_map<std::uint64_t, ReleaseSequence> sequences;  ///< By address.
  std::unordered_map<std::uint32_t, NamedBarrier> named_barriers;
};

/// An atomic access, or a volatile one that counts as such.
struct StrongAccess {
  std::uint32_t item;
  std::uint64_t address;
  Space space;
  MemoryOrder order;
  MemoryScope scope;
};

class Ordering {
 public:
  /// `sites` are the kernel's.
  Ordering(Time& clock, std::size_t group_items, std::span<const Site> sites);
  Ordering(const Ordering&) = delete;
  Ordering& operator=(const Ordering&) = delete;
  ~Ordering() {
    if (now_ >= launch_start_) clock_ = now_;
  }

  /// Makes `group` the one that runs. With `starts`, it has not run before.
  void switch_to(GroupOrder& group, std::uint64_t index, bool starts);
  void end_group();

  /// `flags` are `SyncFlags`.
  void pass_barrier(std::uint32_t flags);
  void synchronize_warp(std::uint32_t first_item, std::uint32_t lanes);
  void arrive(std::uint32_t barrier, std::uint32_t item);
  void pass_named_barrier(std::uint32_t barrier, std::span<const std::uint16_t> waiting);
  void fence(std::uint32_t item, std::uint32_t spaces, MemoryOrder order, MemoryScope scope);
  /// The reading half of the access.
  void observe(const StrongAccess& access, bool takes_lock);
  /// Its writing half, which goes on with the address's release sequence.
  void release(const StrongAccess& access);
  /// For a store, before `release`. Returns whether there was another work-item's sequence to end.
  bool end_sequence(const StrongAccess& store);

  Time tick();
  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Time turn_start() const { return turn_start_; }
  /// Whether anything has been released, or may be by a relaxed atomic.
  [[nodiscard]] bool has_fences() const { return has_fences_; }
  [[nodiscard]] GroupOrder& group() const { return *group_; }
  /// For each access to global memory, whose shadow cell outlives the group's turn.
  void note_global_access(std::uint32_t item) {
    turn_is_kept_ = true;
    if (group_->last_fence > group_->any_barrier && group_->fences[item] > group_->any_barrier)
      group_->has_accessed_after_fence = true;
  }
  /// The index of the group that made the access.
  [[nodiscard]] std::uint64_t group_of(ShadowCell access, Space space) const;
  [[nodiscard]] bool is_in_group(ShadowCell access, Space space) const {
    return space == local_space || access.time() >= turn_start_ ||
           (access.time() >= group_->start && group_of(access, space) == group_->index);
  }

  /// Accesses before this time can race with none to come.
  [[nodiscard]] Time horizon(Space space) const {
    return space == global_space ? launch_start_ : group_->barrier[local_space];
  }

  /// The quick test: whether the access is the work-item's own, or a barrier or its warp has ordered it before now.
  [[nodiscard]] bool is_plainly_before(ShadowCell access, std::uint32_t item, Space space) const {
    return is_in_group(access, space) && is_before_in_group(access, item, space);
  }
  /// Whether the work-item has acquired a release of the access. With `or_polled`, having observed one is enough.
  bool has_acquired(ShadowCell access, std::uint32_t item, Space space, bool or_polled);
  [[nodiscard]] bool has_acquired_any(std::uint32_t item, Space space) const {
    return !group_->items.empty() && group_->items[item].acquired[space].record != 0;
  }

 private:
  using Node = HappensBeforeGraph::Node;
  using Location = HappensBeforeGraph::Location;

  static constexpr std::uint16_t all_items = UINT16_MAX;

  /// A fence, a release, or one straight after the other. Every work-item may make one, so it is small.
  struct ReleaseEvent {
    std::uint32_t time = 0;
    Location location = 0;        ///< Of a release: the group's sequence if there is one, and else the device's.
    std::uint16_t item = 0;       ///< Or `all_items`, for a fence that stands for one of each.
    std::uint8_t spaces : 2 = 0;  ///< That a fence orders.
    bool fences_device : 1 = false;
    bool fences_itself_only : 1 = false;  ///< An atomic's own release order does nothing for later atomics.
    bool reaches_device : 1 = false;      ///< Whether the release is in the device's sequence as well.
  };
  /// What the group had ordered before each event from `time` on.
  struct ClockSnapshot {
    Time time = 0;
    std::array<Time, 2> barrier{};
    Time any_barrier = 0;
    std::size_t lanes = 0;  ///< In `saved_lanes_`, plus 1.
  };
  struct History {
    std::pmr::vector<ReleaseEvent> events;
    std::pmr::vector<ClockSnapshot> snapshots;
    Time last_release = 0;
    bool is_published = false;  ///< Whether another group may come to need it.
  };
  struct Turn {
    Time start;
    std::uint64_t group;
  };

  [[nodiscard]] bool is_before_in_group(ShadowCell access, std::uint32_t item, Space space) const {
    if (access.item() == item || access.time() < group_->barrier[space]) return true;
    return access.time() < group_->last_warp_sync && access.item() / 32 == item / 32 &&
           access.time() < group_->lanes[item][access.item() % 32];
  }

  /// The index in `turns_`.
  [[nodiscard]] std::size_t find_turn(Time time) const;
  /// To change it.
  ItemOrder& order_of(std::uint32_t item);
  /// `spaces` are those in which what `from` has acquired counts.
  void merge(ItemOrder& into, const ItemOrder& from, std::uint32_t spaces);
  [[nodiscard]] bool follows_a_fence(std::uint32_t item) const;
  void note_fence(std::uint32_t item);
  void merge_fences();
  ReleaseEvent& add_event(std::uint32_t item);
  Location add_location(Location twin);
  /// The group's sequence at the address, if it belongs with the device's, which may be null.
  ReleaseSequence* own_sequence(std::uint64_t address, const ReleaseSequence* twin);
  /// With no `space`, any barrier counts.
  [[nodiscard]] bool precedes(Time time, std::uint32_t item, const History& history, const ReleaseEvent& event,
                              std::optional<Space> space) const;
  [[nodiscard]] bool is_released(ShadowCell access, const History& history, Space space) const;

  Time& clock_;
  Time now_, launch_start_, turn_start_ = 0;
  std::size_t items_;
  bool has_group_scope_;  // without it, the device's sequences serve for global memory
  bool has_fences_ = false;
  GroupOrder* group_ = nullptr;
  std::vector<Turn> turns_;
  mutable std::array<std::size_t, 61> found_turns_{};  // by time: where the last search ended
  mutable std::size_t last_found_turn_ = 0;
  bool turn_is_kept_ = true;
  std::unordered_map<std::uint64_t, History> histories_;  // of the groups that are running
  // Those that have ended lie one after another, since a last group may go through all of them many times.
  std::pmr::monotonic_buffer_resource ended_memory_;
  std::pmr::unordered_map<std::uint64_t, History> ended_histories_{&ended_memory_};
  std::vector<LaneTimes> saved_lanes_;
  std::unordered_map<std::uint64_t, ReleaseSequence> sequences_;  // the device's, by address
  std::vector<Location> twins_{0};  // for a group's location, the device's at the same address
  HappensBeforeGraph graph_;
  HappensBeforeSearch search_{graph_};
};

}  // namespace simgpu::sim
