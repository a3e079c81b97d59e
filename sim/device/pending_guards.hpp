#pragma once

#include <map>
#include <mutex>

#include "device/forbidden_bytes.hpp"
#include "device/notifications.hpp"

namespace simgpu::sim {

/// What the host must leave alone of some memory, which starts at `start`, since the command touches it in that way.
ForbiddenBytes pending_bytes(std::uintptr_t start, const std::string& memory,
                             const std::shared_ptr<const CommandInfo>& command, AccessKind kind);

/// The guards that keep a host which tells nothing from the shared memory that pending commands have touched. A guard
/// costs several system calls, so an allocation keeps its own until a command uses it or what is pending there changes.
class PendingGuards {
 public:
  struct Touch {
    ByteRanges::Range bytes;
    std::shared_ptr<const CommandInfo> command;
    bool operator==(const Touch&) const = default;
  };
  /// One allocation's. Touches of one kind, which the host would learn of by the same flags, share a guard.
  using Plan = std::map<std::pair<AccessKind, Notifications::Watches>, std::vector<Touch>>;

  explicit PendingGuards(Machine& machine) : machine_(machine) {}

  /// Makes these the only guards. Its caller holds the machine's lock.
  void update(std::vector<std::pair<const Allocation*, Plan>> plans);
  /// Any of a launch's threads may call it.
  void lift(const Allocation& allocation);

 private:
  struct Guarded {
    Plan plan;
    std::vector<std::unique_ptr<Guard>> guards{};

    void verify() const;
  };

  std::unique_ptr<Guard> guard_against(const Allocation& allocation, AccessKind kind, std::vector<Touch> touches);

  Machine& machine_;
  std::mutex mutex_, changes_mutex_;
  std::map<std::uint64_t, Guarded> guarded_;    // by the allocation's serial
  std::vector<std::function<void()>> changes_;  // that comparing has shown, to be reported under the machine's lock
};

}  // namespace simgpu::sim
