/// Happens-before among the work-items of one launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "abi/shadow_cell.hpp"
#include "checks/race/happens_before_graph.hpp"

namespace simgpu::sim {

enum Space : std::uint8_t { local_space, global_space };

/// For each lane of a warp, the time before which its accesses are ordered before one work-item's next.
using LaneTimes = std::array<Time, 32>;

/// What a group that is running has synchronised.
struct GroupOrder {
  /// So that a work-item that spins on an atomic releases once.
  struct LastRelease {
    std::uint64_t address = 0;
    Time time = 0;
  };

  std::uint64_t index = 0;
  std::array<Time, 2> barrier{};  ///< The last one that fenced each space.
  Time any_barrier = 0;
  Time copies_awaited = 0;
  ShadowCell last_copy;
  bool copying = false;      ///< Whether an asynchronous copy may be under way.
  bool interleaved = false;  ///< Whether a work-item has had two turns since the last barrier.
  Time first_fence = 0, last_fence = 0;
  std::vector<Time> fences;  ///< Each work-item's last.
  Time last_warp_sync = 0;
  std::vector<LaneTimes> lanes;  ///< Of each work-item, once a warp has synchronised.
  std::vector<HappensBeforeGraph::Node> acquired;
  std::vector<LastRelease> released;
  HappensBeforeGraph::Node all_acquired;
  bool has_acquired = false;
};

class Ordering {
 public:
  Ordering(Time& clock, std::size_t group_items)
      : clock_(clock), now_(clock), launch_start_(clock + 1), items_(group_items) {}
  Ordering(const Ordering&) = delete;
  Ordering& operator=(const Ordering&) = delete;
  ~Ordering() {
    if (now_ >= launch_start_) clock_ = now_;
  }

  /// Makes `group` the one that runs. With `starts`, it has not run before.
  void switch_to(GroupOrder& group, std::uint64_t index, bool starts);

  /// `flags` are `SyncFlags`.
  void pass_barrier(std::uint32_t flags);
  void synchronize_warp(std::uint32_t first_item, std::uint32_t lanes);
  void fence(std::uint32_t item, std::uint32_t flags);
  /// An atomic read acquires of what was released at its address, and an atomic write releases what fences have
  /// covered.
  void acquire(std::uint32_t item, std::uint64_t address, Space space);
  void release(std::uint32_t item, std::uint64_t address, Space space, bool in_group_only);

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] bool has_fences() const { return !histories_.empty(); }
  [[nodiscard]] GroupOrder& group() const { return *group_; }
  /// Notes that a shadow cell of this time will outlive the group's turn.
  void keep_time() { turn_is_kept_ = true; }
  /// The index of the group that made an access to global memory.
  [[nodiscard]] std::uint64_t group_of(ShadowCell access) const;

  /// Accesses before this time can race with none to come.
  [[nodiscard]] Time horizon(Space space) const {
    if (space == global_space) return launch_start_;
    return group_->copying ? std::min(group_->barrier[local_space], group_->copies_awaited)
                           : group_->barrier[local_space];
  }

  /// The quick test: whether the access is the work-item's own, or a barrier or its warp has ordered it before now.
  [[nodiscard]] bool is_plainly_before(ShadowCell access, std::uint32_t item, Space space) const {
    if (space == global_space && access.time() < turn_start_) return false;
    return is_before_in_group(access, item, space);
  }

  /// The whole test, for an access that is not asynchronous.
  bool is_before(ShadowCell access, std::uint32_t item, Space space);

 private:
  /// A fence, a release, or one straight after the other. Every work-item may make one, so it is small.
  struct ReleaseEvent {
    std::uint32_t time = 0;
    std::uint32_t release = 0;  ///< Its record in `graph_`.
    std::uint16_t item = 0;
    std::uint8_t fence_flags = 0;
  };
  /// What the group had ordered before each event from `time` on.
  struct ClockSnapshot {
    Time time = 0;
    std::array<Time, 2> barrier{};
    Time any_barrier = 0;
    std::size_t lanes = 0;  ///< In `saved_lanes_`, plus 1.
  };
  struct History {
    std::vector<ReleaseEvent> events;
    std::vector<ClockSnapshot> snapshots;
    Time last_release = 0;
  };
  struct Turn {
    Time start;
    std::uint64_t group;
  };
  /// An address, and the group that it is private to.
  using Location = std::pair<std::uint64_t, std::uint64_t>;
  struct LocationHash {
    std::size_t operator()(const Location& at) const { return at.first / 4 + at.second * 0x9e3779b97f4a7c15; }
  };
  static constexpr std::uint64_t no_group = ~std::uint64_t{0};

  [[nodiscard]] bool is_before_in_group(ShadowCell access, std::uint32_t item, Space space) const {
    if (access.item() == item || access.time() < group_->barrier[space]) return true;
    return access.time() < group_->last_warp_sync && access.item() / 32 == item / 32 &&
           access.time() < group_->lanes[item][access.item() % 32];
  }

  Time tick();
  [[nodiscard]] bool follows_a_fence(std::uint32_t item) const;
  ReleaseEvent& add_event(History& history, std::uint32_t item);
  /// With no `space`, any barrier counts.
  [[nodiscard]] bool precedes(Time time, std::uint32_t item, const History& history, const ReleaseEvent& event,
                              std::optional<Space> space) const;
  [[nodiscard]] bool is_released(ShadowCell access, const History& history, Space space, bool same_group) const;

  Time& clock_;
  Time now_, launch_start_, turn_start_ = 0;
  std::size_t items_;
  GroupOrder* group_ = nullptr;
  std::vector<Turn> turns_;
  bool turn_is_kept_ = true;
  std::unordered_map<std::uint64_t, History> histories_;
  std::vector<LaneTimes> saved_lanes_;
  std::unordered_map<Location, HappensBeforeGraph::Node, LocationHash> locations_;
  bool has_group_locations_ = false;
  HappensBeforeGraph graph_;
};

}  // namespace simgpu::sim
