#pragma once

#include <csetjmp>
#include <cstdint>
#include <exception>
#include <vector>

#include "checks/hang.hpp"
#include "checks/race/races.hpp"
#include "checks/report.hpp"
#include "checks/uninitialized.hpp"
#include "memory/worker_memory.hpp"
#include "runtime/group.hpp"
#include "runtime/launch_state.hpp"
#include "runtime/measure/meter.hpp"

namespace simgpu::sim {

/// One host thread's part in a launch: the way into the compiled code, and what that code's calls back work on.
class Worker final : public Scene, public SyncListener {
 public:
  explicit Worker(LaunchState& state);

  /// Makes `group` the one that runs, as the group of that index in the grid. With `starts`, it is its first turn.
  void switch_to(Group& group, std::uint64_t index, bool starts);
  /// Gives each of the group's runnable work-items a turn. Returns false if the launch was abandoned.
  [[nodiscard]] bool run(Group& group);
  /// Counts the scheduler's own work toward a hang.
  void spend(std::size_t steps) { context_.steps -= static_cast<std::int64_t>(steps); }

  /// Ends the launch from within a call by its compiled code. The caller's frames must have nothing to destroy.
  [[noreturn]] void abandon();

  /// A work-item of the current group, at a site.
  [[nodiscard]] Occurrence occurrence(ItemIndex item, SiteId site) const;

  [[nodiscard]] Target target_at(std::uint64_t address) const override { return memory.target_at(address); }
  [[nodiscard]] WorkItem work_item(std::uint64_t group, std::uint32_t item) const override;
  void on_barrier(std::span<const std::uint32_t> states, std::uint32_t flags, bool uniform) override;
  void on_warp_operation(std::size_t first, std::span<const std::uint32_t> states, std::uint32_t lanes,
                         std::uint32_t mask) override;
  void on_arrival(std::uint32_t named_barrier, ItemIndex item) override;
  void on_named_barrier(std::uint32_t number, std::span<const ItemIndex> waiting) override;

  [[nodiscard]] Context& context() { return context_; }

  [[nodiscard]] Group& group() const { return *group_; }

  LaunchState& launch;
  const Job& job;
  WorkerMemory memory;
  Report report;
  HangWatch hang_watch;
  Races races;
  Uninitialized uninitialized;
  Meter meter;
  std::size_t gpu_stack_bytes = 0;  ///< The least that the running recursion would take on a GPU.
  bool has_left_a_viewer = false;
  std::exception_ptr error;  ///< Why the launch was abandoned, if not for a finding.

 private:
  [[nodiscard]] WorkItem work_item_in(const std::array<std::uint64_t, 3>& group, std::uint32_t item) const;

  Group* group_ = nullptr;
  Context context_;
  std::map<std::array<std::size_t, 3>, std::vector<LocalId>> local_ids_;  // of a non-uniform launch, by group size
  std::jmp_buf exit_{};
};

}  // namespace simgpu::sim
