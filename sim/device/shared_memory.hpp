/// The host's accesses to memory that it shares with kernels: CUDA's managed, pinned and registered memory.
///
/// Only running a kernel shows which bytes it touches. So an access while work is pending first runs that work, which
/// orders nothing, and is then checked against the `Visits` that the host has not waited for. Code that `simgpu cc` has
/// compiled tells of its accesses. Once any other code is seen among a command's callers, commands run as soon as they
/// are queued, and guards keep the host from what they have touched, until it waits or has one of the `Notifications`.
#pragma once

#include <set>

#include "device/exchange.hpp"
#include "device/pending_guards.hpp"
#include "module/host_watch.hpp"

namespace simgpu::sim {

class Timeline;

/// What one of the program's callbacks has touched, by the instruction that did it.
struct CallbackAccesses {
  struct Site {
    StackTrace trace;
    Footprint footprint{};  ///< Of addresses.
  };

  /// Runs the callback on this thread.
  void record(const std::function<void()>& callback);

  std::map<const void*, Site> sites;
  std::atomic<bool> has_synchronized = false;  ///< From then on, the program's own threads may order what it does.
};

/// Its user locks it.
class SharedMemory {
 public:
  SharedMemory(Machine& machine, Timeline& timeline) : machine_(machine), timeline_(timeline) {}

  /// Makes this the one that the process's accesses go to, for good.
  void watch();
  /// For each allocation of such memory.
  static void note(ByteRanges::Range bytes);
  /// Whether the process has had any, and this is watching.
  [[nodiscard]] bool exists() const;

  void after_queueing(const CommandInfo& command, bool calls_host);
  /// For a launch that may tell the host's other threads, as it runs, of the commands that have ended.
  void lift_guards() { guards_.update({}); }
  /// `is_settled` is whether the host has now waited for everything.
  void after_running(bool is_settled);

  /// For a callback that is about to run. In a host that tells nothing, it returns the callback's watch.
  std::shared_ptr<FlagWatch> announce_callback(const CommandInfo& command);
  /// For a launch that is about to run, and whose flags in this memory may tell such a host of its end.
  [[nodiscard]] std::shared_ptr<FlagWatch> begin_flag_watch() const;
  /// For when it has ended. `flags` are addresses.
  void announce_flags(const CommandInfo& command, ByteRanges flags, std::shared_ptr<FlagWatch> watch);
  /// For a launch's first pause for the host. `Exchange` tells what follows.
  void begin_exchange(const CommandInfo& launch);
  /// For each allocation that it has touched since the last.
  void note_exchange(const CommandInfo& launch, const Allocation& allocation);
  /// For when it has paused or ended. The flags are all that it has had, and the watch was begun before it went on.
  void pause_exchange(ByteRanges flags, std::shared_ptr<FlagWatch> watch);
  void end_exchange(const CommandInfo& launch, ByteRanges flags, std::shared_ptr<FlagWatch> watch);
  /// For when the host has read a flag during an exchange. It takes the lock itself.
  void after_poll();
  /// Gives `host` what it has learnt in that way.
  void hear(VectorClock& host);

  /// It takes the lock itself. `code` is the instruction.
  void access(ByteRanges::Range bytes, HostAccess kind, const void* code);

 private:
  /// The host may learn by any synchronisation of its own that the queue's first commands, and those in `clock`, have
  /// ended.
  void announce(const VectorClock& clock, std::uint64_t queue, std::uint64_t count);
  [[nodiscard]] bool is_compiled_by_us(const StackTrace& trace);
  /// Calls `visit(bytes, command, its kind)` for the touches of those kinds that the host has not waited for.
  template <class Visit>
  bool any_pending(const Allocation& allocation, ByteRanges::Range bytes, std::initializer_list<AccessKind> kinds,
                   const Visit& visit) const;
  void check(const Allocation& allocation, ByteRanges::Range bytes, HostAccess kind, const void* code);
  void guard_touched_bytes();

  Machine& machine_;
  Timeline& timeline_;
  bool is_host_unseen_ = false;
  std::map<const void*, std::optional<bool>> callers_;  // what each return address says of the question, if anything
  std::deque<VectorClock> announced_;
  std::uint64_t heard_ = 0;
  std::set<const void*> reported_;
  VectorClock flagged_;  // by flags that nothing has watched, since the host was telling of its polls
  Exchange exchange_;
  std::shared_ptr<FlagWatch> exchange_watch_;  // which stands for the polls of a host that tells nothing
  bool may_have_set_flag_ = false;             // by its last access
  PendingGuards guards_{machine_};
};

}  // namespace simgpu::sim
