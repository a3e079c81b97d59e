#include "runtime/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>

#include "runtime/host_state.hpp"
#include "runtime/progress.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/worker.hpp"

namespace simgpu::sim {
namespace {

/// Threads take ranges of groups in ascending order, so the first finding is the same for any number of them.
class Team {
 public:
  Team(const Job& job, LaunchState& launch)
      : job_(job),
        launch_(launch),
        groups_(job.launch.geometry.groups[0] * job.launch.geometry.groups[1] * job.launch.geometry.groups[2]),
        threads_(std::min({job.settings.threads, groups_, most_threads})),
        share_(std::clamp<std::uint64_t>(groups_ / (16 * threads_), 1, items_in_a_share / job.group_items() + 1)),
        progress_(job.signature.name, groups_) {}

  std::vector<Finding> run() {
    // A launch that is over by then would spend its time starting threads.
    const auto time_for_help = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    std::vector<std::future<Outcome>> helpers;
    Outcome first = work([&] {
      if (helpers.size() + 1 == threads_ || std::chrono::steady_clock::now() < time_for_help) return;
      while (helpers.size() + 1 < threads_) helpers.push_back(std::async([this] { return work([] {}); }));
    });
    for (auto& helper : helpers) {
      if (Outcome outcome = helper.get(); outcome.stopped_at < first.stopped_at) first = std::move(outcome);
    }
    return std::move(first.findings);
  }

 private:
  static constexpr std::uint64_t most_threads = 256;
  static constexpr std::uint64_t items_in_a_share = 1 << 15;

  struct Outcome {
    std::uint64_t stopped_at = UINT64_MAX;
    std::vector<Finding> findings{};
  };

  Outcome work(const std::function<void()>& between_shares) {
    Worker worker(launch_);
    Outcome outcome;
    with_kernel_host_state(job_.image.recursive, [&] {
      const auto run_groups = group_runner(worker);
      for (std::uint64_t first = 0; !stopped_ && (first = next_.fetch_add(share_)) < groups_; between_shares()) {
        progress_.set_done(first);
        if (run_groups(first, std::min(first + share_, groups_))) continue;
        outcome.stopped_at = first;
        stopped_ = true;
      }
    });
    if (worker.error) std::rethrow_exception(worker.error);
    outcome.findings = worker.report.take();
    return outcome;
  }

  const Job& job_;
  LaunchState& launch_;
  std::uint64_t groups_, threads_, share_;
  Progress progress_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace

std::vector<Finding> run_in_parallel(LaunchState& launch) { return Team(launch.job, launch).run(); }

}  // namespace simgpu::sim
