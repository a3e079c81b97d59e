#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "abi/abi.hpp"
#include "abi/image.hpp"
#include "checks/race/races.hpp"
#include "memory/group_memory.hpp"
#include "runtime/measure/requests.hpp"
#include "runtime/named_barriers.hpp"
#include "runtime/schedule_policy.hpp"
#include "runtime/warp.hpp"

namespace simgpu::sim {

/// What the runtime keeps for one work-item. Its own code keeps the rest in its frame and its `Mailbox`.
struct WorkItemState {
  std::uint8_t carry = 0;      ///< PTX's carry flag.
  std::uint32_t arrivals = 0;  ///< At the cluster's barrier.
};

/// The memory of one resident group, and which of its work-items may run. It serves one group after another.
class Group {
 public:
  enum class Status : std::uint8_t { running, polling, preempted, finished, deadlocked };

  /// `turns` lists every work-item, in the order in which they take turns.
  Group(const KernelImage& image, std::span<const ItemIndex> turns, std::size_t local_bytes, bool with_shadows);

  void start();
  /// Finds who runs next, after each of `runnable()` has ended or begun to wait.
  Status advance(SyncListener& listener);

  /// The least `WorkItemState::arrivals` of those that have not ended.
  [[nodiscard]] std::uint32_t least_arrivals() const;
  [[nodiscard]] std::size_t size() const { return order_.size(); }
  /// Whether any of those who run next polls.
  [[nodiscard]] bool polls() const { return polls_; }
  [[nodiscard]] std::span<const ItemIndex> runnable() const { return runnable_; }
  [[nodiscard]] std::span<std::uint32_t> states() { return states_; }
  [[nodiscard]] Mailbox* mailboxes() { return mailboxes_.data(); }
  [[nodiscard]] std::byte* frames() const { return frames_.data(); }
  [[nodiscard]] WorkItemState& work_item(ItemIndex item) { return work_items_[item]; }

  GroupMemory memory;
  GroupOrder order;
  GroupRaces races;
  std::vector<WarpTrace> traces;  ///< Of each warp, in a rehearsal.
  SchedulePolicy::Preemption preemption;
  bool is_preempted = false;  ///< Whether that is why another group runs.

 private:
  [[nodiscard]] std::uint32_t operation_of(std::size_t item) const;
  bool release_warps(SyncListener& listener);
  bool release_barrier(SyncListener& listener);

  const KernelImage& image_;
  std::vector<ItemIndex> order_;
  Pages frames_;
  std::vector<WorkItemState> work_items_;
  std::vector<std::uint32_t> states_;
  std::vector<Mailbox> mailboxes_;
  std::vector<ItemIndex> runnable_;
  std::vector<std::uint8_t> released_;
  NamedBarriers named_barriers_;
  std::size_t live_ = 0;
  bool polls_ = false;
};

}  // namespace simgpu::sim
