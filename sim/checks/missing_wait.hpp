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
#include "checks/target.hpp"
#include "core/call_site.hpp"

namespace simgpu::sim {

/// How many commands of each queue are known to have ended.
class VectorClock {
 public:
  void learn(std::uint64_t queue, std::uint64_t count);
  /// Leaves out what `other` knows of `own`.
  void learn(const VectorClock& other, std::uint64_t own = UINT64_MAX);
  [[nodiscard]] bool knows(std::uint64_t queue, std::uint64_t count) const;
  [[nodiscard]] bool knows(const VectorClock& other, std::uint64_t own = UINT64_MAX) const;

 private:
  std::map<std::uint64_t, std::uint64_t> counts_;
};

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

  [[nodiscard]] bool follows(std::uint64_t other_queue, std::uint64_t other_number) const {
    return other_queue == queue || clock.knows(other_queue, other_number);
  }
};

/// The last commands that have touched one buffer.
class Visits {
 public:
  /// Notes the command, and gives a finding if it is not ordered after one that it conflicts with. Commands of an
  /// earlier `epoch` are before all to come.
  std::optional<Finding> add(const CommandInfo& command, Touched touched, std::uint64_t epoch, const Target& buffer);

 private:
  struct Visit {
    CommandInfo command;
    Touched touched;
  };
  std::vector<Visit> visits_;
  std::uint64_t epoch_ = 0;
};

}  // namespace simgpu::sim
