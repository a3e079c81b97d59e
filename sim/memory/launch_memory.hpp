#pragma once

#include <optional>
#include <vector>

#include "runtime/job.hpp"

namespace simgpu::sim {

/// What is settled about a launch's memory before it runs: its packed arguments, and where its arrays lie in a group's
/// memory.
class LaunchMemory {
 public:
  struct Placement {
    std::uint64_t offset = 0, size = 0;
  };

  explicit LaunchMemory(const Job& job);

  [[nodiscard]] const std::byte* arguments() const { return arguments_.data(); }
  [[nodiscard]] const Bounds* bounds() const { return bounds_.data(); }
  /// The allocation that the `Bounds` of that index lie in, or null.
  [[nodiscard]] Allocation* allocation_of(std::size_t bounds) const;
  /// The argument that they come from.
  [[nodiscard]] std::size_t argument_of(std::size_t bounds) const;
  /// What the kernel may do with each allocation that its arguments and variables lead to.
  [[nodiscard]] std::map<Allocation*, Usage> named_allocations() const;
  /// Of each of the image's variables, as checked code sees them.
  [[nodiscard]] std::span<const std::uint64_t> addresses() const { return addresses_; }
  /// Of each of the image's variables.
  [[nodiscard]] std::span<const Placement> placements() const { return placements_; }
  /// What one group needs on the host.
  [[nodiscard]] std::size_t local_bytes() const { return local_bytes_; }

  /// The argument behind a `Site::parameter`, if the access is within its bounds and it is const or has gaps.
  [[nodiscard]] std::optional<std::size_t> guarded_argument(const Access& access, std::uint32_t parameter) const;
  /// A parameter's buffer.
  [[nodiscard]] Target passed_as(std::size_t parameter) const;
  /// The view of a `Site::parameter`, if the access is outside it and not in another buffer.
  [[nodiscard]] std::optional<Target> view_left_by(const Access& access, std::uint32_t parameter) const;

 private:
  void place_variables();
  void pack_arguments();
  [[nodiscard]] Bounds bounds_of(const HeldPointer& held) const;

  const Job& job_;
  Pages arguments_;
  std::vector<Placement> placements_;
  std::vector<std::uint64_t> addresses_;
  std::vector<Bounds> bounds_;
  std::size_t local_bytes_ = 0;
};

}  // namespace simgpu::sim
