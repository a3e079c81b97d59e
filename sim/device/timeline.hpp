#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/chooser.hpp"

namespace simgpu::sim {

struct Command {
  std::function<void()> work;
  std::uint64_t nanoseconds = 0;
  /// Each gets the time at which the command ends.
  std::vector<std::shared_ptr<std::uint64_t>> stamps{};
};

/// One queue's commands that have not yet run.
struct Stream {
  std::deque<Command> pending;
  std::uint64_t completed = 0;

  [[nodiscard]] std::uint64_t submitted() const { return completed + pending.size(); }
};

/// Runs a device's commands as late as it can, so that a missing wait shows every time. Its user locks it.
class Timeline {
 public:
  explicit Timeline(std::uint64_t seed) : chooser_(seed) {}

  void submit(const std::shared_ptr<Stream>& stream, Command command);
  /// Runs the stream until `count` of its commands have completed.
  void run_until(Stream& stream, std::uint64_t count);
  /// Runs every stream to its end, interleaved as the seed picks.
  void run_all();

  /// The time of the commands that have run, one after another.
  [[nodiscard]] std::uint64_t nanoseconds() const { return nanoseconds_; }

  /// Keeps findings for the next `raise`, counting those that repeat one already kept.
  void keep(std::vector<Finding> findings);
  /// Throws what has gone wrong since the last call.
  void raise();
  /// Prints what nobody has waited for to standard error.
  void print_unraised() noexcept;

 private:
  Chooser chooser_;
  std::uint64_t nanoseconds_ = 0;
  std::vector<std::shared_ptr<Stream>> busy_;
  std::vector<Finding> findings_;
  std::deque<std::exception_ptr> errors_;
};

}  // namespace simgpu::sim
