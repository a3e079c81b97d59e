#pragma once

#include <set>

#include "memory/address_space.hpp"

namespace simgpu::sim {

/// What the host has yet to hear from a launch that pauses for it, and so hands data back and forth by flags.
///
/// Such a launch notes its touches at each pause. A poll cannot make the host know the whole command, whose later
/// touches would then pass, so it takes those so far out of the `Visits`. Its user locks it.
class Exchange {
 public:
  /// The launch has touched the allocation.
  void note(const CommandInfo& launch, const Allocation& allocation);
  void end(const CommandInfo& launch);
  /// For a poll. Returns what has ended, which the host then knows.
  [[nodiscard]] VectorClock hear(const AddressSpace& addresses);

  /// Whether the command is a launch that has not ended, and has touches that the host has not heard of.
  [[nodiscard]] bool goes_on(const CommandInfo& command) const { return !touched_.empty() && command.queue == queue_; }
  /// Whether a poll would tell the host of what the command has touched.
  [[nodiscard]] bool tells_of(const CommandInfo& command) const {
    return goes_on(command) || ended_.knows(command.queue, command.number);
  }
  [[nodiscard]] bool has_news() const { return has_news_; }

 private:
  std::uint64_t queue_ = 0;
  std::set<std::uint64_t> touched_;  // the allocations' addresses
  VectorClock ended_;
  bool has_news_ = false;
};

}  // namespace simgpu::sim
