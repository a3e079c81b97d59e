#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "abi/image.hpp"
#include "checks/report.hpp"
#include "core/backend.hpp"
#include "memory/address_space.hpp"

namespace simgpu::sim {

/// What is settled when a device opens.
struct Settings {
  std::uint64_t seed = 0;
  std::uint64_t max_steps = 0;
  std::uint64_t threads = 1;
  bool debug = false;
  bool speculates = false;
  ReportSettings report{};
  std::uint64_t max_work_items = 0, max_print_bytes = 0, max_findings = 0;
  bool is_quick = false;  ///< Whether only the first and the last group run.
  bool counts_instructions = false;
  std::optional<std::string> coverage_folder{}, traffic_folder{};  ///< Where those measures go, if they are wanted.
};

/// A launch that waits in a queue, and keeps what it needs alive.
struct QueuedLaunch {
  struct Argument {
    std::string value;
    std::shared_ptr<backend::Memory> memory;
    std::size_t offset = 0, bytes = 0;
    std::size_t local_bytes = 0;
    std::optional<backend::Rows> rows{};
    bool is_const = false;
  };

  explicit QueuedLaunch(const backend::Launch& launch)
      : kernel(launch.kernel), geometry(launch.geometry), where(launch.where) {
    arguments.reserve(launch.arguments.size());
    for (const auto& [value, memory, offset, bytes, local_bytes, rows, is_const] : launch.arguments) {
      arguments.push_back(
          {std::string(value), memory != nullptr ? *memory : nullptr, offset, bytes, local_bytes, rows, is_const});
    }
  }

  [[nodiscard]] bool is_uniform() const { return geometry.shortfall == std::array<std::size_t, 3>{}; }
  [[nodiscard]] std::size_t work_items() const {
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) items *= geometry.groups[axis] * geometry.group_size[axis];
    return items;
  }

  std::shared_ptr<backend::Kernel> kernel;
  backend::Geometry geometry;
  std::vector<Argument> arguments;
  backend::CallSite where;
  /// If that has no line, this may find the user's. It is slow.
  std::function<std::optional<SourceLocation>()> find_caller;
  std::size_t stack_bytes = SIZE_MAX;  ///< That a GPU would give each thread for recursion.
  /// Keeps every buffer alive, if the kernel has pointers that no parameter accounts for.
  std::shared_ptr<void> hold;
};

/// By the allocation's address.
using Footprints = std::map<std::uint64_t, std::pair<Allocation*, Footprint>>;

/// What a launch tells and asks of its device while it runs.
struct LaunchObserver {
  Report::Listener on_finding;
  /// Its work-items wait for a change that none of them will make. Returns whether the host has had a chance to.
  std::function<bool()> await_host;
  bool yields_to_host = false;  ///< Whether to look for that early.
  /// With that, they have polled and worked for so many steps. Returns whether the host has had a turn.
  std::function<bool(std::uint64_t steps)> offer_turn{};
};

class AllocationPool;
class Children;
class Heap;
class ScratchCopies;
struct LaunchMeasures;

/// One launch, with all that it refers to.
struct Job {
  const Settings& settings;
  const DeviceProperties& device;
  AddressSpace& memory;
  AllocationPool& pool;
  Heap& heap;
  const Signature& signature;
  Language language;
  const KernelImage& image;
  Entry* entry;
  const QueuedLaunch& launch;
  /// For each parameter, its buffer, if it has one.
  std::span<Allocation* const> buffers;
  /// For each of the image's variables, its memory, if it is the program's.
  std::span<Allocation* const> variables;
  Footprints* footprints;
  const LaunchObserver& observer;
  Children* children;  ///< Null unless the kernel launches any.
  LaunchMeasures& measures;
  ScratchCopies* copies;  ///< Null unless it is a rehearsal, which must leave memory as it was.

  [[nodiscard]] std::uint64_t groups() const {
    const auto& count = launch.geometry.groups;
    return count[0] * count[1] * count[2];
  }
  [[nodiscard]] std::size_t group_items() const {
    const auto& size = launch.geometry.group_size;
    return size[0] * size[1] * size[2];
  }
};

}  // namespace simgpu::sim
