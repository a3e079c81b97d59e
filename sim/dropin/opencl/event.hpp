#pragma once

#include "dropin/opencl/queue.hpp"

namespace simgpu::icd {

struct Event : ObjectOf<Event, cl_event, CL_INVALID_EVENT> {
  Event(std::shared_ptr<Context> owner, std::shared_ptr<Queue> source, cl_command_type kind,
        std::shared_ptr<Step> progress)
      : context(std::move(owner)), queue(std::move(source)), type(kind), step(std::move(progress)) {}
  [[nodiscard]] std::string description() const override { return "an event"; }

  std::shared_ptr<Context> context;
  std::shared_ptr<Queue> queue;  ///< Null for a user event.
  cl_command_type type;
  std::shared_ptr<Step> step;
};

/// Calls back, with the status, once the step has reached `status` or failed. `notify` ends under the driver's lock.
void call_at(std::shared_ptr<Step> step, cl_int status, std::function<void(cl_int)> notify);

}  // namespace simgpu::icd
