#pragma once

#include <simgpu/event.hpp>
#include <simgpu/kernel.hpp>

#include <memory>
#include <source_location>
#include <span>

namespace simgpu {

namespace detail {
struct QueueState;
}  // namespace detail

/// A handle to a sequence of commands that run in order. Queued work still runs if the handle goes.
class SIMGPU_API Queue : public detail::Queryable<Queue, detail::of_queue> {
 public:
  /// As `Kernel::launch`, on this queue.
  template <class... Args>
  void launch(detail::Located<Kernel> kernel, const Launch& shape, const Args&... args) const {
    submit(kernel.value, shape, detail::argument_list(args...), kernel.where);
  }

  /// The device that runs its commands.
  [[nodiscard]] Device device() const;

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
