#include <algorithm>

#include "core/geometry.hpp"
#include "dropin/opencl/kernel.hpp"

namespace simgpu::icd {
namespace {

/// A launch with the arguments that the kernel had when it was queued.
struct PreparedLaunch {
  [[nodiscard]] backend::Launch launch() { return {kernel, geometry, arguments, {}}; }

  std::shared_ptr<backend::Kernel> kernel;
  backend::Geometry geometry;
  std::vector<backend::Argument> arguments;
  // What `arguments` point into.
  std::vector<Kernel::Argument> given;
  std::vector<std::shared_ptr<Buffer>> buffers;
};

cl_int code_of(LaunchError::Cause cause) {
  switch (cause) {
    case LaunchError::Cause::group_size: return CL_INVALID_WORK_GROUP_SIZE;
    case LaunchError::Cause::group_shape: return CL_INVALID_WORK_ITEM_SIZE;
    case LaunchError::Cause::global_size: return CL_INVALID_GLOBAL_WORK_SIZE;
    case LaunchError::Cause::offset: return CL_INVALID_GLOBAL_OFFSET;
    case LaunchError::Cause::local_memory: break;
  }
  return CL_OUT_OF_RESOURCES;
}

backend::Argument bind(PreparedLaunch& prepared, const detail::KernelState& kernel, std::size_t index) {
  const Kernel::Argument& argument = prepared.given[index];
  const Parameter& parameter = kernel.signature.parameters[index];
  const auto name = [&] {
    return fmt::format("argument {} of kernel {} (`{}`)", index, kernel.signature.name, parameter.name);
  };
  if (!argument.is_set) refuse(CL_INVALID_KERNEL_ARGS, "{} has not been set", name());
  if (argument.buffer_id == 0) return {.value = argument.value, .local_bytes = argument.local_bytes};
  const auto& buffer = prepared.buffers.emplace_back(argument.buffer.lock());
  if (!buffer) {
    const auto cause = fmt::format("{} is buffer {}, which was released before the launch", name(), argument.buffer_id);
    simulation().report({.kind = Finding::Kind::use_after_free, .message = cause});
    throw Refusal(CL_INVALID_KERNEL_ARGS, cause);
  }
  if (const auto excess = excess_constant_memory(kernel, parameter, buffer->size))
    refuse(CL_OUT_OF_RESOURCES, "{} is a buffer {}", name(), *excess);
  return {{}, &buffer->memory, buffer->origin, buffer->size};
}

void enqueue_launch(cl_command_type type, Queue& queue, const Kernel& kernel, const Launch& shape,
                    const Events& events) try {
  queue.context->require_same(kernel.program->context);
  const detail::KernelState& state = kernel.state();
  const auto prepared = std::make_shared<PreparedLaunch>(PreparedLaunch{state.backend, {}, {}, kernel.arguments, {}});
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) prepared->arguments.push_back(bind(*prepared, state, i));
  require(shape.local.dimensions() != 0 || kernel.signature.required_group[0] == 0, CL_INVALID_WORK_GROUP_SIZE,
          "a kernel with reqd_work_group_size needs its local size");
  prepared->geometry = settle_geometry(state, shape);
  check_local_memory(state, prepared->launch());
  queue.enqueue(type, events, [prepared](backend::Queue& stream) { stream.launch(prepared->launch()); });
} catch (const LaunchError& error) {
  throw Refusal(code_of(error.cause()), error.what());
}

void enqueue_range(cl_command_queue queue_handle, cl_kernel handle, cl_uint dimensions, const std::size_t* offset,
                   const std::size_t* global, const std::size_t* local, cl_uint count, const cl_event* awaited,
                   cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  const auto kernel = Kernel::from(handle);
  if (dimensions < 1 || dimensions > 3)
    refuse(CL_INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions, not {}", dimensions);
  require(global != nullptr && std::count(global, global + dimensions, 0U) == 0, CL_INVALID_GLOBAL_WORK_SIZE,
          "the global size is null or has a 0");
  enqueue_launch(CL_COMMAND_NDRANGE_KERNEL, *queue, *kernel,
                 {range_of(dimensions, global), range_of(dimensions, local), range_of(dimensions, offset)},
                 {count, awaited, event});
}

void enqueue_task(cl_command_queue queue_handle, cl_kernel kernel, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  enqueue_launch(CL_COMMAND_TASK, *queue, *Kernel::from(kernel), {1, 1}, {count, awaited, event});
}

}  // namespace

void add_launch_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueNDRangeKernel, enqueue_range);
  SIMGPU_ENTRY(clEnqueueTask, enqueue_task);
}

}  // namespace simgpu::icd
