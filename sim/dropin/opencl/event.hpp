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

}  // namespace simgpu::icd
