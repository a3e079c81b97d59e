#pragma once

#include "dropin/opencl/command.hpp"
#include "dropin/opencl/context.hpp"

namespace simgpu::icd {

/// The last three parameters of every call that queues a command.
struct Events {
  cl_uint count = 0;
  const cl_event* awaited = nullptr;
  cl_event* made = nullptr;
};

struct Queue : ObjectOf<Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  Queue(std::shared_ptr<Context> owner, cl_command_queue_properties bits);
  [[nodiscard]] std::string description() const override { return "a command queue"; }

  /// Checks the wait list and queues the command. `used` has the memory objects that `work` does not itself keep.
  std::shared_ptr<Step> enqueue(cl_command_type type, const Events& events, Work work, bool blocks = false,
                                const Buffers& used = {});
  /// The steps after which all that is queued has ended.
  [[nodiscard]] Steps outstanding() const;
  [[nodiscard]] bool is_in_order() const { return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }

  std::shared_ptr<Context> context;
  cl_command_queue_properties properties;
  Properties<cl_queue_properties> given;
  std::shared_ptr<StreamPool> streams;
  std::shared_ptr<Step> gate;  ///< What every new command follows: the last one, or out of order the last barrier.
};

}  // namespace simgpu::icd
