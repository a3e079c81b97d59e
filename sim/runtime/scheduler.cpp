// One group runs at a time. Another starts only when it ends, is preempted or keeps polling, and only while the device
// has room, so that a wait for a group that hardware would never start is a hang here too.
#include "runtime/scheduler.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include <mutex>
#include "abi/sync_operation.h"
#include "checks/synchronization.hpp"
#include "memory/cluster_memory.hpp"
#include "runtime/context.hpp"
#include "runtime/host_state.hpp"
#include "runtime/instruction_counts.hpp"
#include "runtime/progress.hpp"
#include "runtime/schedule_policy.hpp"
#include "runtime/team.hpp"
#include "runtime/warp.hpp"
#include "runtime/worker.hpp"

namespace simgpu::sim {
namespace {

std::size_t max_resident_groups(const Job& job, std::size_t local_bytes) {
  const DeviceProperties& device = job.device;
  std::size_t per_unit = std::min(device.resident_groups_per_unit,
                                  device.resident_items_per_unit / round_up(job.group_items(), warp_size));
  if (local_bytes != 0) per_unit = std::min(per_unit, device.shared_memory_bytes / local_bytes);
  return std::max<std::size_t>(per_unit, 1) * device.compute_units;
}

/// How many groups must be resident together.
std::size_t cluster_groups(const Job& job) {
  const auto [x, y, z] = job.launch.geometry.cluster_size;
  return job.image.has_clusters ? x * y * z : 1;
}

/// A quick run has the first and the last.
std::uint64_t groups_to_run(const Job& job) {
  const bool needs_all = job.image.has_clusters || job.launch.geometry.grid_barrier != 0;
  return job.settings.is_quick && !needs_all ? std::min<std::uint64_t>(job.groups(), 2) : job.groups();
}

/// The index in the grid of a cluster's group.
std::uint64_t group_in_cluster(const backend::Geometry& geometry, std::uint64_t cluster, std::uint64_t rank) {
  std::uint64_t index = 0;
  std::uint64_t stride = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t size = geometry.cluster_size.at(axis);
    const std::size_t clusters = geometry.groups.at(axis) / size;
    index += (cluster % clusters * size + rank % size) * stride;
    cluster /= clusters;
    rank /= size;
    stride *= geometry.groups.at(axis);
  }
  return index;
}

class Scheduler {
 public:
  explicit Scheduler(Worker& worker)
      : worker_(worker),
        policy_(worker.job.settings.seed),
        items_(worker.job.group_items()),
        cluster_groups_(cluster_groups(worker.job)),
        max_resident_(round_up(max_resident_groups(worker.job, worker.launch.memory.local_bytes()), cluster_groups_)),
        groups_(groups_to_run(worker.job)) {
    policy_.order_work_items(items_);
  }

  /// Runs each group to its end, where none can wait for another. Returns false if the launch was abandoned.
  bool run_range(std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t index = first; index < end && !abandoned_; ++index) {
      bool ended = run_slice(started_group(index), index, true);
      while (!ended) ended = run_slice(*spare_, index, false);
    }
    return !abandoned_;
  }

  void run() {
    std::uint64_t cursor = 0;
    Progress progress(worker_.job.signature.name, groups_);
    while (!abandoned_) {
      progress.set_done(started_ - waiting_.size());
      if (started_ < groups_ && waiting_.size() < max_resident_ && policy_.starts_group(preempted_)) {
        const auto [index, rank] = place_next();
        Group& group = started_group(index);
        if (cluster_) cluster_->set_running(rank, true);
        group.memory.cluster = cluster_;
        group.memory.rank = rank;
        worker_.hang_watch.begin_slice(false);
        if (!run_slice(group, index, true)) waiting_.emplace(index, std::move(spare_));
      } else if (waiting_.empty()) {
        return;
      } else {
        // In ascending order, one pass settles a chain of groups that each wait for the one before.
        auto next = waiting_.lower_bound(cursor);
        if (next == waiting_.end()) next = waiting_.begin();
        cursor = next->first + 1;
        worker_.hang_watch.begin_slice(next == waiting_.begin());
        if (next == waiting_.begin()) yield_if_unchecked();
        if (!run_slice(*next->second, next->first, false)) continue;
        spare_ = std::move(next->second);
        waiting_.erase(next);
      }
    }
  }

 private:
  /// Returns the index of the group that starts next, and its rank in its cluster. Clusters, which are single groups
  /// for most kernels, are shuffled only among as many as are resident together, since hardware starts them roughly in
  /// order.
  std::pair<std::uint64_t, std::size_t> place_next() {
    const Job& job = worker_.job;
    const std::size_t place = started_ % max_resident_;
    if (place == 0) {
      window_.resize(std::min<std::uint64_t>(max_resident_, groups_ - started_) / cluster_groups_);
      policy_.order_groups(window_);
    }
    const std::uint64_t cluster = (started_++ - place) / cluster_groups_ + window_[place / cluster_groups_];
    if (!job.image.has_clusters) return {cluster + 1 == groups_ ? job.groups() - 1 : cluster, 0};
    const std::size_t turn = place % cluster_groups_;
    if (turn == 0) cluster_ = std::make_shared<ClusterMemory>(job, worker_.launch.memory, cluster_groups_);
    const std::size_t rank = policy_.rank_to_start(cluster, turn, cluster_groups_);
    return {group_in_cluster(job.launch.geometry, cluster, rank), rank};
  }

  /// Without checks nothing tells when a launch is stalled, so the host gets a turn now and then.
  void yield_if_unchecked() {
    constexpr std::uint64_t rounds_between = 64;
    const Job& job = worker_.job;
    if (!job.memory.checked() && job.observer.yields_to_host && ++rounds_ % rounds_between == 0)
      job.observer.await_host();
  }

  Group& started_group(std::uint64_t index) {
    const Job& job = worker_.job;
    std::size_t size = items_.size();
    if (!job.launch.is_uniform()) {
      const auto [x, y, z] = size_of_group(job.launch.geometry, index);
      size = x * y * z;
    }
    if (!spare_ || spare_->size() != size) {
      std::vector<ItemIndex> turns;
      std::ranges::copy_if(items_, std::back_inserter(turns), [&](ItemIndex item) { return item < size; });
      spare_ = std::make_unique<Group>(job.image, turns, worker_.launch.memory.local_bytes(),
                                       job.settings.report.checks.propagates_shadows());
    }
    spare_->start();
    return *spare_;
  }

  /// Returns false if the group has more to do.
  bool run_slice(Group& group, std::uint64_t index, bool starts) {
    worker_.switch_to(group, index, starts);
    const bool preempts = worker_.job.image.preempts;
    if (starts && preempts) group.preemption = policy_.start_group(items_.size());
    if (std::exchange(group.is_preempted, false)) --preempted_;
    for (unsigned polls = 0; !SchedulePolicy::makes_way(polls);) {
      if (preempts) worker_.context().preemptions = policy_.preemptions(group.preemption);
      worker_.hang_watch.begin_turn(worker_.context(), index, group.runnable());
      abandoned_ = !worker_.run(group);
      if (abandoned_) return true;
      const Group::Status status = group.advance(worker_);
      if (ClusterMemory* cluster = group.memory.cluster.get()) {
        cluster->set_arrivals(group.memory.rank, group.least_arrivals());
        if (status == Group::Status::finished) cluster->set_running(group.memory.rank, false);
      }
      if (status == Group::Status::finished) {
        if (worker_.job.settings.report.checks.race) worker_.races.end_group();
        return true;
      }
      if (status == Group::Status::deadlocked) {
        const bool has_wrong_mask = worker_.job.settings.report.checks.sync &&
                                    check_masks(worker_.report, worker_, index, group.states(), group.mailboxes());
        if (!has_wrong_mask) report_stuck(group.states());
        return abandoned_ = true;
      }
      if (status != Group::Status::running && group.polls() && (preempted_ != 0 || status == Group::Status::preempted))
        policy_.pay_for_polling(items_.size());
      if (status == Group::Status::preempted) {
        group.is_preempted = policy_.makes_way(group.preemption, items_.size());
        if (!group.is_preempted) continue;
        ++preempted_;
        return false;
      }
      if (status == Group::Status::polling) ++polls;
      constexpr std::size_t steps_for_a_turn = 200;
      constexpr std::size_t steps_for_each_item = 16;
      worker_.spend(steps_for_a_turn + steps_for_each_item * items_.size());
    }
    return false;
  }

  /// Blames a warp operation if one is stuck: those at a barrier only wait for its lanes.
  void report_stuck(std::span<const std::uint32_t> states) {
    const auto rank = [&](std::uint32_t state) {
      return state == state_done ? std::uint32_t{sync_none} : worker_.report.site(state).operation;
    };
    const auto stuck = std::ranges::max_element(states, {}, rank);
    const auto other = std::ranges::find_if(states, [&](auto state) { return state != state_done && state != *stuck; });
    report_deadlock(worker_.report, worker_.occurrence(static_cast<ItemIndex>(stuck - states.begin()), *stuck),
                    other != states.end() ? *other : *stuck);
  }

  Worker& worker_;
  SchedulePolicy policy_;
  std::vector<ItemIndex> items_;
  std::size_t cluster_groups_, max_resident_;
  std::uint64_t groups_;
  std::uint64_t started_ = 0, rounds_ = 0;
  std::vector<std::uint32_t> window_;
  std::map<std::uint64_t, std::unique_ptr<Group>> waiting_;
  std::size_t preempted_ = 0;  // of those
  std::unique_ptr<Group> spare_;
  std::shared_ptr<ClusterMemory> cluster_;  // of the group that has started last
  bool abandoned_ = false;
};

/// The groups are taken in ascending order, so the first finding is the same for any number of threads.
std::vector<Finding> run_in_parallel(LaunchState& launch) {
  std::mutex mutex;
  std::map<std::uint64_t, std::vector<Finding>> stops;  // by the first group of the share
  Team team(launch.job, launch.job.settings.threads);
  team.run([&] {
    Worker worker(launch);
    Scheduler scheduler(worker);
    while (const auto share = team.next()) {
      if (scheduler.run_range(share->first, share->end)) continue;
      team.stop();
      if (worker.error) std::rethrow_exception(worker.error);
      const std::scoped_lock lock(mutex);
      stops[share->first] = worker.report.take();
    }
  });
  return stops.empty() ? std::vector<Finding>() : std::move(stops.begin()->second);
}

}  // namespace

std::vector<Finding> run_job(const Job& job) {
  LaunchState launch(job);
  if (job.image.has_independent_groups && !job.settings.is_quick) return run_in_parallel(launch);
  Worker worker(launch);
  with_kernel_host_state(job.image.recursive, [&] { Scheduler(worker).run(); });
  if (worker.error) std::rethrow_exception(worker.error);
  if (job.settings.counts_instructions) print_instruction_counts(job, launch.block_runs);
  return worker.report.take();
}

}  // namespace simgpu::sim
