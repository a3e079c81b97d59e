#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "memory/launch_memory.hpp"
#include "runtime/speculation/global_tags.hpp"

namespace simgpu::sim {

/// What one thread needs in order to claim the cells of one `Window`, and what it has claimed there.
struct alignas(64) Watch {
  Tag* local_tags = nullptr;
  const GlobalTags* global = nullptr;
  Tag** blocks = nullptr;
  unsigned shift = 0;
  std::uint64_t start = 0;              ///< Of the window, in its allocation.
  const backend::Rows* rows = nullptr;  ///< If it has gaps.
  bool may_alias = false;               ///< Whether a read must not follow a write.
  std::uint64_t defined_cells = 0;      ///< That had no value, and now have one.
  std::vector<std::size_t> chunks{};    ///< To which it has given blocks.
};

/// What a speculative launch has once, however many threads run it. Unless it is committed, its end undoes its writes.
class SpeculativeLaunch {
 public:
  /// With `mixes_pointers`, it takes every allocation to be one that pointers from memory may lead to.
  SpeculativeLaunch(const Job& launch, bool mixes_pointers);
  SpeculativeLaunch(const SpeculativeLaunch&) = delete;
  SpeculativeLaunch& operator=(const SpeculativeLaunch&) = delete;
  ~SpeculativeLaunch();

  // Each of these gives the calling thread a window of its own, which is empty if there is nothing to reach.
  /// For the `Bounds` of that index.
  Window argument_window(std::size_t index);
  /// For accesses of that `usage`. It is changed to the most that the window serves.
  Window allocation_window(Allocation& allocation, Usage& usage);
  Watch& new_watch();

  /// A pointer from memory wants more of an allocation than its first use has said.
  void note_misjudged_usage() { has_misjudged_usage_ = true; }
  [[nodiscard]] bool has_misjudged_usage() const { return has_misjudged_usage_; }

  /// Keeps its writes, and tells its footprints.
  void commit();

  const Job& job;
  const LaunchMemory memory;
  const std::vector<LocalId> local_ids;
  const TagLayout layout;
  TagPool pool;

 private:
  struct Reached {
    Usage usage{};
    std::optional<GlobalTags> tags{};
  };

  const Reached& reach(Allocation& allocation, Usage usage);

  bool mixes_pointers_;
  std::mutex mutex_;
  std::map<Allocation*, Reached> reached_;
  std::deque<Watch> watches_;
  std::atomic<bool> has_misjudged_usage_ = false;
  bool is_committed_ = false;
};

}  // namespace simgpu::sim
