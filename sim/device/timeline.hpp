#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <vector>

#include "checks/missing_wait.hpp"
#include "device/commands.hpp"
#include "device/machine.hpp"
#include "runtime/schedule_policy.hpp"

namespace simgpu::sim {

struct Task {
  CommandInfo command;
  Work work;
  std::uint64_t nanoseconds = 0;
  /// Each gets the time at which the command ends.
  std::vector<std::shared_ptr<std::uint64_t>> end_times{};
  std::uint64_t sequence = 0;  ///< Among all streams' commands.
};

/// One queue's commands that have not yet run.
struct Stream {
  std::uint64_t id = 0;
  std::deque<Task> pending{};
  std::uint64_t completed = 0;
  VectorClock clock{};  ///< What its next command follows.
  std::uint64_t epoch = 0;

  [[nodiscard]] std::uint64_t submitted() const { return completed + pending.size(); }
};

/// Runs a device's commands as late as it can, so that a missing wait shows every time. Its user locks it.
class Timeline {
 public:
  explicit Timeline(Machine& machine) : machine_(machine), policy_(machine.settings.seed) {}

  std::shared_ptr<Stream> make_stream(std::uint64_t id);
  /// The stream's next command, which follows all that the host has waited for.
  CommandInfo next_command(Stream& stream);
  void submit(const std::shared_ptr<Stream>& stream, Task task);

  /// Runs the stream until `count` of its commands have completed. That orders nothing.
  void run_until(Stream& stream, std::uint64_t count);
  /// The same as the host's wait. `clock` is what the last of those commands follows.
  void wait_until(Stream& stream, std::uint64_t count, const VectorClock& clock);
  /// Runs every stream to its end, interleaved as the seed picks.
  void run_all();
  void wait_for_all();

  /// Whether the command that is running can have no missing wait, with one before or after it.
  [[nodiscard]] bool is_alone(const CommandInfo& command) const;
  /// It moves on whenever the host has waited for everything.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  /// The time of the commands that have run, one after another.
  [[nodiscard]] std::uint64_t nanoseconds() const { return nanoseconds_; }

  /// Keeps findings for the next `raise`, counting those that repeat one already kept.
  void keep(std::vector<Finding> findings);
  /// Throws what has gone wrong since the last call.
  void raise();
  /// Prints what nobody has waited for to standard error.
  void print_unraised() noexcept;

  /// For a command that runs the host's own code, after which the host may know that it and those before it ended.
  void tell_host(const CommandInfo& command);

  Downloads downloads;
  /// Whether a command first lets those run that were queued before it elsewhere. A missing wait then has its finding,
  /// and no wrong result that sets off others.
  bool keeps_order = false;

 private:
  void run_next(Stream& stream);
  void run_earlier(std::uint64_t sequence);
  void end_wait();

  Machine& machine_;
  SchedulePolicy policy_;
  std::uint64_t findings_dropped_ = 0;
  std::uint64_t nanoseconds_ = 0, submitted_ = 0;
  std::vector<std::shared_ptr<Stream>> busy_;
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> kept_;  // their places, by identity
  std::deque<std::exception_ptr> errors_;
  VectorClock host_, ran_;  // in this epoch
  std::uint64_t epoch_ = 0;
  std::size_t streams_made_ = 0;
  bool host_waits_ = false;
};

}  // namespace simgpu::sim
