/// Commands on their way to the simulator's queues, which know nothing of user events or of running out of order.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "dropin/opencl/entry.hpp"
#include "dropin/opencl/work.hpp"

namespace simgpu::icd {

/// A command's progress, or a user event's.
struct Step {
  /// `CL_QUEUED` while a user event holds it back, and `CL_COMPLETE` only once the host has seen it end.
  cl_int status = CL_QUEUED;
  std::shared_ptr<backend::Queue> stream{};  ///< The simulator's queue that it went to.
  std::shared_ptr<backend::Event> start{}, end{};
  /// If it has failed, the steps that were to come before it, and so still come before what follows it.
  std::vector<std::shared_ptr<Step>> stand_ins{};
  std::uint64_t number = 0;  ///< Among those that have gone to any queue, from 1.
  bool has_called_back = false;

  /// Whether no user event stands between it and its end.
  [[nodiscard]] bool is_under_way() const { return end != nullptr || status <= CL_COMPLETE; }
  /// Returns the status, and lets the work advance. What a callback learns in this way, the host does not.
  cl_int poll();
  /// Blocks until it has ended or failed.
  void wait();
  /// Has it end, and returns the watch for a callback. If there can be none, that counts as the host's wait.
  std::shared_ptr<sim::FlagWatch> run_for_callback();
};
using Steps = std::vector<std::shared_ptr<Step>>;

/// The simulator's queues behind one of the program's. A command goes on where one that it follows was the last, and
/// otherwise begins a queue of its own. So a queue that is in order has one, and in any other, commands with no event
/// between them are not ordered, however many there are.
class StreamPool {
 public:
  /// The stream for a step that follows `after`.
  [[nodiscard]] std::shared_ptr<backend::Queue> choose(const Steps& after) const;
  /// For when the step has gone to it.
  void add(const std::shared_ptr<Step>& step, const Steps& after);
  /// The steps that no other follows. Some that are complete may be left out.
  [[nodiscard]] Steps tails() const;

 private:
  std::map<std::uint64_t, std::shared_ptr<Step>> tails_;  // by number
  std::size_t tails_after_sweep_ = 0;
};

using Buffers = std::vector<std::shared_ptr<Buffer>>;

struct Command {
  std::shared_ptr<StreamPool> streams;
  std::shared_ptr<Step> step;
  Steps awaited;  ///< It fails if one of these does.
  Steps earlier;  ///< These only come first.
  Work work;
  bool is_timed = false;
  Buffers used{};  ///< None is destroyed while the command is held back.
};

/// Hands the command to the simulator now, or when no user event holds it back any more.
void submit(Command command);
/// The steps of the commands that are held back.
Steps held_steps(const StreamPool& streams);
/// For when a user event has been set.
void release_held_commands();

}  // namespace simgpu::icd
