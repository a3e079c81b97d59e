#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/group.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// The memory that lasts for one launch: its arguments, its local and private arrays, and the stack.
class LaunchMemory {
 public:
  explicit LaunchMemory(const Job& job);
  LaunchMemory(const LaunchMemory&) = delete;
  LaunchMemory& operator=(const LaunchMemory&) = delete;
  ~LaunchMemory();

  [[nodiscard]] const std::byte* arguments() const { return arguments_.data(); }
  [[nodiscard]] const std::uint64_t* addresses() const { return addresses_.data(); }
  [[nodiscard]] const Bounds* bounds() const { return bounds_.data(); }
  /// What one group needs on the host.
  [[nodiscard]] std::size_t local_bytes() const { return local_bytes_; }

  /// Points the local and private arrays at this group's copies.
  void switch_to(Group& group);

  /// Begins a call of a function that is not inlined. Returns false if the stack is full.
  [[nodiscard]] bool enter_call();
  /// Makes one of that call's variables and returns its address, unless the stack is full.
  [[nodiscard]] std::optional<std::uint64_t> push(std::uint32_t variable);
  void leave_call();
  [[nodiscard]] std::size_t call_depth() const { return calls_.size(); }

  /// Where an access that failed goes instead. Reads find zeros.
  [[nodiscard]] std::byte* sink(AccessKind kind) const { return (kind == AccessKind::read ? zeros_ : scratch_).data(); }

  /// What lies around `address`.
  [[nodiscard]] Target target_at(std::uint64_t address) const;

  /// The view that a parameter, counted from 1, was given, if the access is outside it and not in another buffer.
  [[nodiscard]] std::optional<Target> view_left_by(const Access& access, std::uint32_t parameter) const;

  /// PTX addresses shared memory by 32-bit offsets. These convert to and from those.
  [[nodiscard]] std::uint64_t to_shared(std::uint64_t address) const;
  [[nodiscard]] std::uint64_t from_shared(std::uint64_t offset) const;
  /// The kind of memory at `address`, with or without checks.
  [[nodiscard]] Target::Kind space_of(std::uint64_t address) const;

 private:
  struct Placement {
    std::uint64_t offset = 0, size = 0;
  };
  struct Call {
    std::size_t variables, bytes;
  };

  void place_variables();
  void pack_arguments();
  [[nodiscard]] Target passed_as(std::size_t parameter) const;
  [[nodiscard]] std::size_t stack_slot(std::size_t depth) const;
  [[nodiscard]] std::optional<std::size_t> variable_at(std::uint64_t address) const;

  const Job& job_;
  Pages arguments_, zeros_, scratch_, stack_;
  std::vector<Placement> placements_;  // of each variable
  std::vector<std::uint64_t> addresses_;
  std::vector<Bounds> bounds_;
  std::size_t local_bytes_ = 0;
  std::vector<Call> calls_;
  std::vector<std::uint32_t> stacked_;  // the variables on the stack, oldest first
  std::size_t stack_bytes_ = 0;
};

}  // namespace simgpu::sim
