#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace simgpu::sim {

/// The choices that a seed makes. Seed 0 always takes the first. The standard library's distributions are not used,
/// since they differ between implementations.
class Chooser {
 public:
  explicit Chooser(std::uint64_t seed) : state_(seed), seeded_(seed != 0) {}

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

 private:
  std::uint64_t state_;
  bool seeded_;
};

}  // namespace simgpu::sim
