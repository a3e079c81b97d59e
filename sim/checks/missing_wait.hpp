/// The `missing-wait` check: happens-before among commands, which events and the host's waits give.
#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checks/byte_ranges.hpp"
#include "checks/range_index.hpp"
#include "checks/range_map.hpp"
#include "checks/target.hpp"
#include "checks/vector_clock.hpp"
#include "core/call_site.hpp"
#include "host/stack_trace.hpp"

namespace simgpu::sim {

/// Bytes that the host has mapped.
struct MappedBytes {
  std::uint64_t base = 0;  ///< Their buffer's address.
  Touched touched;
};

/// One command, as it was queued.
struct CommandInfo {
  std::uint64_t queue = 0;
  std::uint64_t number = 0;  ///< In its queue, from 1.
  VectorClock clock{};       ///< Of the other queues.
  std::vector<std::shared_ptr<const MappedBytes>> mapped{};
  std::string name{};  ///< A kernel's, or such as "an upload".
  std::optional<backend::CallSite> launched_at{};
  std::shared_ptr<const StackTrace> trace{};  ///< Of the call that queued it, if that may be needed.
  std::string_view role{};                    ///< For a grid in no queue of the host's, such as "in a child grid".
  std::uint64_t column = 0;                   ///< In the timeline, if it is there.

  /// Such as "kernel blur on queue 2".
  [[nodiscard]] std::string description() const;
  /// Of the call that queued it.
  [[nodiscard]] std::optional<SourceLocation> line() const;
  /// What is known to have ended once it has.
  [[nodiscard]] VectorClock clock_at_end() const {
    VectorClock all = clock;
    all.learn(queue, number);
    return all;
  }
  /// Puts it in the finding's timeline.
  void add_as_party(Finding& finding) const;
  [[nodiscard]] bool follows(std::uint64_t other_queue, std::uint64_t other_number) const {
    return other_queue == queue || clock.knows(other_queue, other_number);
  }
};

/// Whether two accesses to one byte need an order.
inline bool need_order(AccessKind a, AccessKind b) { return a != b || a == AccessKind::write; }

/// A `missing-wait` in which the command `writes` or reads those bytes. `rest` ends its message, and `other` names the
/// other party.
Finding missing_wait(const CommandInfo& command, bool writes, ByteRanges::Range bytes, const Target& buffer,
                     std::string_view other, std::string_view rest);

/// For each byte of a buffer, the last command of each queue that has touched it in each way. Whatever follows that one
/// follows the queue's earlier ones too, so no number of commands is forgotten.
class Visits {
 public:
  /// Notes the command, and gives a finding if it is not ordered after one that it conflicts with. Commands of an
  /// earlier `epoch` are before all to come.
  std::optional<Finding> add(const CommandInfo& command, const Touched& touched, std::uint64_t epoch,
                             const Target& buffer);

  /// Drops the queue's touches, for when all to come are known to follow them.
  void forget(std::uint64_t queue);

  /// Calls `visit(bytes, command)` for the touches of that kind within `range` by commands that `follows(queue,
  /// number)` denies, until it returns true. Returns whether it has.
  template <class Follows, class Visit>
  bool any_unordered(AccessKind kind, ByteRanges::Range range, std::uint64_t epoch, const Follows& follows,
                     const Visit& visit) const {
    const auto if_unordered = [&](ByteRanges::Range bytes, const std::shared_ptr<const CommandInfo>& command) {
      return !follows(command->queue, command->number) && visit(bytes, command);
    };
    const auto index = static_cast<std::size_t>(kind);
    return epoch == epoch_ && std::ranges::any_of(hulls_.at(index).meeting(range), [&](std::uint64_t queue) {
             const OfQueue& own = queues_.at(queue);
             return !follows(queue, own.last) && own.touches.at(index).any_in(range, if_unordered);
           });
  }

 private:
  struct OfQueue {
    std::uint64_t last = 0;
    std::array<RangeMap<std::shared_ptr<const CommandInfo>>, 3> touches;  // by `AccessKind`
  };

  [[nodiscard]] std::optional<Finding> find_conflict(const CommandInfo& command, const Touched& touched,
                                                     const Target& buffer) const;
  /// Drops the touches of the `written` bytes by the queues that the command follows. Whatever would conflict with them
  /// conflicts with the command too.
  void forget_overwritten(const CommandInfo& command, const ByteRanges& written);

  std::map<std::uint64_t, OfQueue> queues_;
  std::array<RangeIndex, 3> hulls_;  // of each queue's touches
  std::uint64_t epoch_ = 0;
};

inline constexpr std::array access_kinds{AccessKind::read, AccessKind::write, AccessKind::update};

}  // namespace simgpu::sim
