#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "abi/abi.hpp"

namespace simgpu::sim {

/// Makes every choice of what runs next, from a seed. Seed 0 starts streams, groups and work-items in ascending order.
///
/// Every seed preempts. A group begins in lockstep, where each work-item stops before every atomic or flag, so that all
/// have made a check before any acts on it. Later, and in some groups from the start, each stops at half of them, so
/// that one may overtake another. Work-items that contend for a lock or a compare-and-swap would take the square of
/// their number in such turns, so turns are paid for with credit, which each new group adds to.
///
/// The standard library's distributions are not used, since they differ between implementations.
class SchedulePolicy {
 public:
  /// How one group is preempted.
  struct Preemption {
    unsigned turns_in_lockstep = 0;
  };

  explicit SchedulePolicy(std::uint64_t seed) : state_(seed), seeded_(seed != 0) {}

  /// Which of the streams that have commands runs its next.
  std::size_t next_stream(std::size_t busy) { return pick(busy); }
  /// The order in which a window of groups starts.
  void order_groups(std::span<std::uint32_t> window) { permute(window); }
  /// Which group of a cluster has that turn to start. Each end of the order comes first in some cluster.
  [[nodiscard]] std::size_t rank_to_start(std::uint64_t cluster, std::size_t turn, std::size_t groups) const {
    return (cluster % 2 != 0) != seeded_ ? groups - 1 - turn : turn;
  }
  /// The order in which a group's work-items take their turns.
  void order_work_items(std::span<ItemIndex> items) { permute(items); }
  /// Whether a group lets another run, after so many turns in which it has polled.
  static bool makes_way(unsigned polls) { return polls >= 4; }

  /// For a group of so many work-items that starts, in a kernel that can be preempted.
  Preemption start_group(std::size_t items) {
    credit_ = std::min(most_credit, credit_ + 4 * cost_of_a_turn(items));
    const bool is_among_first = !seeded_ && ++groups_ <= interleaved_groups;
    return {is_among_first || (draw() & 1) != 0 ? 8U : 0U};
  }
  /// The `Context::preemptions` of the group's next turn.
  std::uint64_t preemptions(const Preemption& group) {
    if (credit_ <= 0) return 0;
    return group.turns_in_lockstep != 0 ? ~std::uint64_t{0} : draw();
  }
  /// A turn has ended with a preemption. Returns whether the group lets another run.
  bool makes_way(Preemption& group, std::size_t items) {
    credit_ -= cost_of_a_turn(items);
    if (group.turns_in_lockstep == 0) return (draw() & 1) != 0;
    --group.turns_in_lockstep;
    return true;
  }
  /// A group has polled, perhaps for a work-item that is preempted.
  void pay_for_polling(std::size_t items) { credit_ -= 16 * cost_of_a_turn(items); }
  /// Whether another group starts while so many are preempted.
  [[nodiscard]] bool starts_group(std::size_t preempted) const {
    return preempted < (credit_ > 0 ? interleaved_groups : 1);
  }

 private:
  /// A prime, so that no round limit in a kernel is reached just between two waves of groups.
  static constexpr std::size_t interleaved_groups = 29;
  static constexpr std::int64_t most_credit = 1 << 18;

  static std::int64_t cost_of_a_turn(std::size_t items) { return static_cast<std::int64_t>(items) + 32; }

  /// SplitMix64.
  std::uint64_t draw() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// A number below `count`.
  std::size_t pick(std::size_t count) { return seeded_ ? draw() % count : 0; }

  /// Fills `order` with 0, 1, 2, ... in some order.
  template <class T>
  void permute(std::span<T> order) {
    std::iota(order.begin(), order.end(), T{0});
    for (std::size_t i = 0; seeded_ && i + 1 < order.size(); ++i)
      std::swap(order[i], order[i + pick(order.size() - i)]);
  }

  std::uint64_t state_;
  bool seeded_;
  std::int64_t credit_ = most_credit;
  std::uint64_t groups_ = 0;
};

}  // namespace simgpu::sim
