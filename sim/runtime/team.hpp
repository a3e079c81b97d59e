#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <thread>
#include <vector>

#include "runtime/job.hpp"
#include "runtime/progress.hpp"

namespace simgpu::sim {

/// The threads that run one launch's groups, as many as pay. They take shares of the groups in ascending order.
class Team {
 public:
  struct Share {
    std::uint64_t first, end;
  };

  Team(const Job& job, std::uint64_t threads);

  /// Calls `work` on this thread and on each that helps, and throws what one of them has thrown.
  void run(std::function<void()> work);
  /// For `work`. There is none once all are taken, or after `stop`.
  std::optional<Share> next();
  void stop() { is_stopped_ = true; }

 private:
  void take_part();

  const Job& job_;
  std::uint64_t groups_, threads_, share_;
  std::thread::id leader_;
  std::chrono::steady_clock::time_point time_for_help_;
  std::function<void()> work_;
  Progress progress_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<bool> is_stopped_ = false;
  std::vector<std::future<void>> helpers_;
};

}  // namespace simgpu::sim
