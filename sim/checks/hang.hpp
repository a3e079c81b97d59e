#pragma once

#include <cstdint>
#include <optional>

#include "checks/report.hpp"

namespace simgpu::sim {

/// Finds the loop to blame once a launch has used up its steps.
///
/// The steps usually run out in an inner loop that does end, so the launch goes on for a while, and the outermost loop
/// that still repeats is the one that does not.
class HangWatch {
 public:
  explicit HangWatch(std::uint64_t max_steps) : max_steps_(max_steps) {}

  /// Notes one more iteration past the limit. Returns true once it has reported the hang.
  bool overrun(Report& report, const Occurrence& at);

 private:
  std::uint64_t max_steps_;
  std::uint64_t iterations_ = 0;
  std::optional<Occurrence> outermost_;
};

/// Every work-item of a group waits, and for different things.
void report_deadlock(Report& report, const Occurrence& at, SiteId other);

}  // namespace simgpu::sim
