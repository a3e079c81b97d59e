#pragma once

#include <mutex>
#include <vector>

#include "runtime/group.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// What the workers of one launch have measured, as the image's `measures` number it.
struct LaunchMeasures {
  std::mutex mutex{};
  std::vector<std::uint64_t> counts{};
  bool is_too_long = false;  ///< Whether a warp's trace has outgrown its room, so that the counts are wrong.
};

/// One worker's counts. They join the launch's when it ends.
class Meter {
 public:
  explicit Meter(const Job& job) : job_(job), counts_(job.image.measures.counts) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  [[nodiscard]] std::uint64_t* counts() { return counts_.data(); }

  /// These two go around each turn of a group's work-items.
  void begin_turn(Group& group) {
    if (job_.image.hooks == Hooks::traffic) take_traces(group);
  }
  void end_turn(Group& group) {
    if (job_.image.hooks == Hooks::traffic) count_settled_warps(group);
  }

  void trace(std::uint32_t item, std::uint32_t access, std::uint64_t key, std::uint64_t address) {
    if (!traces_[item / warp_size].follow(item % warp_size, key, address)) join(item, access, key, address);
  }

 private:
  void take_traces(Group& group);
  void count_settled_warps(Group& group);
  void join(std::uint32_t item, std::uint32_t access, std::uint64_t key, std::uint64_t address) noexcept;
  void count(WarpTrace& trace);

  const Job& job_;
  std::vector<std::uint64_t> counts_;
  WarpTrace* traces_ = nullptr;  // the running group's
  std::size_t last_warp_ = 0;
  std::size_t held_ = 0;  // requests that are not counted yet
  bool is_too_long_ = false;
};

}  // namespace simgpu::sim
