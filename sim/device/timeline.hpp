#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include <map>
#include "checks/missing_wait.hpp"
#include "device/commands.hpp"
#include "device/machine.hpp"
#include "device/mappings.hpp"
#include "device/notifications.hpp"
#include "device/shared_memory.hpp"
#include "runtime/schedule_policy.hpp"

namespace simgpu::sim {

/// What every command takes on the simulated clock.
inline constexpr std::uint64_t nanoseconds_to_start = 4000;

struct Task {
  CommandInfo command;
  Work work;
  std::uint64_t nanoseconds = 0;
  /// Each gets the time at which the command ends.
  std::vector<std::shared_ptr<std::uint64_t>> end_times{};
  std::uint64_t sequence = 0;        ///< Among all streams' commands.
  std::shared_ptr<void> progress{};  ///< The command's own, once it has begun and cannot end without the host.
};

/// One queue's commands that have not yet run.
struct Stream {
  std::uint64_t id = 0;
  std::deque<Task> pending{};
  std::uint64_t completed = 0;
  VectorClock clock{};  ///< What its next command follows.
  std::uint64_t epoch = 0;
  Chart::Row row{};

  [[nodiscard]] Chart::Mark mark() const { return {id, row.last, row.reached}; }
  [[nodiscard]] std::uint64_t submitted() const { return completed + pending.size(); }
};

/// Runs a device's commands as late as it can, so that a missing wait shows every time. Its user locks it.
class Timeline {
 public:
  explicit Timeline(Machine& machine)
      : transfers(machine),
        mappings(machine),
        shared(machine, *this),
        machine_(machine),
        policy_(machine.settings.seed) {}

  std::shared_ptr<Stream> make_stream(std::uint64_t id);
  [[nodiscard]] bool has_one_stream() const { return streams_made_ == 1; }
  /// The stream's next command, which follows all that the host has waited for.
  CommandInfo next_command(Stream& stream);
  void submit(const std::shared_ptr<Stream>& stream, Task task);

  /// Runs the stream until `count` of its commands have completed. That orders nothing. Returns false if one has
  /// paused.
  bool run_until(Stream& stream, std::uint64_t count, Pace pace);
  /// The same as the host's wait. `clock` is what the last of those commands follows.
  void wait_until(Stream& stream, std::uint64_t count, const VectorClock& clock);
  /// Runs every stream as far as the pace lets it, interleaved as the seed picks.
  void run_all(Pace pace);
  /// Runs all that can go on without the host.
  void advance();
  /// Runs the stream's next command, for a host that asks whether it has ended.
  void poll(Stream& stream);
  void wait_for_all();

  /// Whether the command that is running can have no missing wait, with one before or after it.
  [[nodiscard]] bool is_alone(const CommandInfo& command) const;
  /// It moves on whenever the host has waited for everything.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  /// The time of the commands that have run, one after another.
  [[nodiscard]] std::uint64_t nanoseconds() const { return nanoseconds_; }
  [[nodiscard]] bool has_paused_launch() const { return paused_ != nullptr; }
  /// Whether a command that touches memory is queued behind one that may block.
  [[nodiscard]] bool has_blocked_work() const;

  /// Those that have not ended, stream by stream.
  [[nodiscard]] std::vector<const QueuedLaunch*> queued_launches() const;

  /// What the host knows to have ended, in this epoch.
  const VectorClock& host();
  /// It has learnt more in some way other than a wait.
  void tell_host(const VectorClock& ended);
  /// For a callback that simgpu has not compiled, which follows the commands in `ended`. They must have run. `watch` is
  /// as for `Notifications::add`.
  void before_callback(VectorClock ended, std::shared_ptr<FlagWatch> watch);

  Notifications notifications;
  Transfers transfers;
  Mappings mappings;
  SharedMemory shared;
  /// Whether a command first lets those run that were queued before it elsewhere. A missing wait then has its finding,
  /// and no wrong result that sets off others.
  bool keeps_order = false;

 private:
  bool run_next(Stream& stream, Pace pace);
  void run_earlier(std::uint64_t sequence);
  void catch_up();
  void end_wait();

  Machine& machine_;
  SchedulePolicy policy_;
  std::uint64_t nanoseconds_ = 0, submitted_ = 0;
  std::map<std::uint64_t, std::shared_ptr<Stream>> busy_;  // by the sequence of their first commands
  Stream* paused_ = nullptr;                               // whose first command is a launch that waits for the host
  VectorClock host_, ran_;                                 // in this epoch
  std::uint64_t epoch_ = 0;
  std::size_t streams_made_ = 0;
  bool host_waits_ = false;
  // A command has ended while a launch was paused. It may have set the launch's flag, or be the launch, behind which
  // others were to run at once.
  bool must_advance_ = false;
};

}  // namespace simgpu::sim
