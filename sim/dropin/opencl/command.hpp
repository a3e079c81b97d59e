/// Commands on their way to the simulator's queues, which know nothing of user events or of running out of order.
#pragma once

#include <functional>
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

  /// Whether no user event stands between it and its end.
  [[nodiscard]] bool is_under_way() const { return end != nullptr || status <= CL_COMPLETE; }
  /// Brings `status` up to date, and lets the work advance.
  void poll();
  /// Blocks until it has ended or failed.
  void wait();
};
using Steps = std::vector<std::shared_ptr<Step>>;

/// The simulator's queues behind one of the program's: one if that is in order, and otherwise several, so that
/// commands with no event between them are not ordered.
class StreamPool {
 public:
  struct Stream {
    std::shared_ptr<backend::Queue> queue;
    std::shared_ptr<Step> tail;
  };

  explicit StreamPool(std::size_t most) : most_(most) {}
  StreamPool(const StreamPool&) = delete;
  StreamPool& operator=(const StreamPool&) = delete;

  /// The stream for a step that follows `after`.
  Stream& choose(const Steps& after);
  /// The last step of each.
  [[nodiscard]] Steps tails() const;

 private:
  std::size_t most_, turn_ = 0;
  std::vector<Stream> streams_;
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
