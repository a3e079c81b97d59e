#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "abi/abi.hpp"

namespace simgpu::sim {

/// Makes every choice of what runs next, from a seed. Seed 0 always takes the first.
///
/// The standard library's distributions are not used, since they differ between implementations.
class SchedulePolicy {
 public:
  explicit SchedulePolicy(std::uint64_t seed) : state_(seed), seeded_(seed != 0) {}

  /// Which of the streams that have commands runs its next.
  std::size_t next_stream(std::size_t busy) { return pick(busy); }
  /// The order in which a window of groups starts.
  void order_groups(std::span<std::uint32_t> window) { permute(window); }
  /// The order in which a group's work-items take their turns.
  void order_work_items(std::span<ItemIndex> items) { permute(items); }
  /// Whether a group lets another run, after so many turns in which it has polled.
  static bool makes_way(unsigned polls) { return polls >= 4; }

 private:
  /// A number below `count`, by SplitMix64.
  std::size_t pick(std::size_t count) {
    if (!seeded_) return 0;
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (bits ^ (bits >> 31)) % count;
  }

  /// Fills `order` with 0, 1, 2, ... in some order.
  template <class T>
  void permute(std::span<T> order) {
    std::iota(order.begin(), order.end(), T{0});
    for (std::size_t i = 0; seeded_ && i + 1 < order.size(); ++i)
      std::swap(order[i], order[i + pick(order.size() - i)]);
  }

  std::uint64_t state_;
  bool seeded_;
};

}  // namespace simgpu::sim
