#pragma once

#include <simgpu/kernel.hpp>

#include <memory>
#include <source_location>
#include <span>

namespace simgpu {

namespace detail {
struct EventState;
struct QueueState;
}  // namespace detail

/// A point in a queue: it is reached when everything queued before it has run.
class SIMGPU_API Event {
 public:
  /// Blocks until the point is reached. Throws `Fault` if a kernel had a defect.
  void wait() const;
  /// Whether the point has been reached. Polling makes progress, but it is no wait and reports no finding.
  [[nodiscard]] bool done() const;
  /// Waits for both events, and gives the device's time between them. The simulator's clock is a deterministic model.
  [[nodiscard]] double seconds_since(const Event& earlier) const;

 private:
  friend detail::Access;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}
  std::shared_ptr<detail::EventState> state_;
};

/// A handle to a sequence of commands that run in order. Queued work still runs if the handle goes.
class SIMGPU_API Queue {
 public:
  /// As `Kernel::launch`, on this queue.
  template <class... Args>
  void launch(detail::Located<Kernel> kernel, const Launch& shape, const Args&... args) const {
    submit(kernel.value, shape, detail::argument_list(args...), kernel.where);
  }

  /// An event for all that has been queued so far.
  [[nodiscard]] Event record() const;
  /// Holds back later commands until `event`, which must be of the same device. The host does not block.
  void wait_for(const Event& event) const;
  /// Blocks until all that has been queued has run. Throws `Fault` if a kernel had a defect.
  void wait() const;

 private:
  friend detail::Access;
  explicit Queue(std::shared_ptr<detail::QueueState> state) : state_(std::move(state)) {}
  void submit(const Kernel& kernel, const Launch& shape, std::span<const Argument> arguments,
              std::source_location where) const;
  std::shared_ptr<detail::QueueState> state_;
};

}  // namespace simgpu
