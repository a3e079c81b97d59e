#pragma once

#include <optional>
#include <vector>

#include "memory/group_memory.hpp"
#include "memory/launch_memory.hpp"

namespace simgpu::sim {

/// Memory as one worker's compiled code sees it: the addresses of the running group's arrays, the stack, and the sinks.
class WorkerMemory {
 public:
  WorkerMemory(const Job& job, const LaunchMemory& launch);
  WorkerMemory(const WorkerMemory&) = delete;
  WorkerMemory& operator=(const WorkerMemory&) = delete;
  ~WorkerMemory();

  /// Of each of the image's variables.
  [[nodiscard]] const std::uint64_t* addresses() const { return addresses_.data(); }
  /// Points the local and private arrays at this group's copies.
  void switch_to(GroupMemory& group);

  /// Begins a call of a function that is not inlined. Returns false if the stack is full.
  [[nodiscard]] bool enter_call();
  /// Makes one of that call's variables and returns its address, unless the stack is full.
  [[nodiscard]] std::optional<std::uint64_t> push(std::uint32_t variable);
  void leave_call();
  [[nodiscard]] std::size_t call_depth() const { return calls_.size(); }

  /// Where an access that failed goes instead. Reads find zeros.
  [[nodiscard]] std::byte* sink(AccessKind kind) const { return (kind == AccessKind::read ? zeros_ : scratch_).data(); }
  /// Where a read that failed in part goes instead. Its shadow is the second half.
  [[nodiscard]] const Pages& remnant() const { return remnant_; }
  /// What lies around `address`.
  [[nodiscard]] Target target_at(std::uint64_t address) const;

  /// PTX addresses shared memory by 32-bit offsets. These convert to and from those.
  [[nodiscard]] std::uint64_t to_shared(std::uint64_t address) const;
  [[nodiscard]] std::uint64_t from_shared(std::uint64_t offset) const;
  /// The kind of memory at `address`, with or without checks.
  [[nodiscard]] Target::Kind space_of(std::uint64_t address) const;

 private:
  struct Frame {
    std::size_t variables, bytes;
  };

  [[nodiscard]] std::size_t stack_slot(std::size_t depth) const;
  /// So that a shared offset is aligned as its address is. The group's own variables are followed by those of each
  /// rank.
  [[nodiscard]] std::uint64_t aligned_start(std::size_t array) const;
  [[nodiscard]] std::optional<std::size_t> variable_at(std::uint64_t address) const;

  const Job& job_;
  const LaunchMemory& launch_;
  std::span<const LaunchMemory::Placement> placements_;
  Pages zeros_, scratch_, remnant_, stack_;
  std::vector<std::uint64_t> addresses_;
  std::vector<Frame> calls_;
  std::vector<std::uint32_t> stacked_;  // the variables on the stack, oldest first
  std::size_t stack_bytes_ = 0;
  const GroupMemory* group_ = nullptr;
};

}  // namespace simgpu::sim
