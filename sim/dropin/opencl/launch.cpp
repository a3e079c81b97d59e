#include <algorithm>

#include "core/geometry.hpp"
#include "dropin/opencl/kernel.hpp"

namespace simgpu::icd {
namespace {

cl_int code_of(LaunchError::Cause cause) {
  switch (cause) {
    case LaunchError::Cause::group_size: return CL_INVALID_WORK_GROUP_SIZE;
    case LaunchError::Cause::group_shape: return CL_INVALID_WORK_ITEM_SIZE;
    case LaunchError::Cause::global_size: return CL_INVALID_GLOBAL_WORK_SIZE;
    case LaunchError::Cause::offset: return CL_INVALID_GLOBAL_OFFSET;
    case LaunchError::Cause::local_memory:
    case LaunchError::Cause::cluster: break;
  }
  return CL_OUT_OF_RESOURCES;
}

work::Launch::Argument bind(const Kernel::Argument& argument, const detail::KernelState& kernel, std::size_t index) {
  const Parameter& parameter = kernel.signature.parameters[index];
  const auto name = [&] {
    return fmt::format("argument {} of kernel {} (`{}`)", index, kernel.signature.name, parameter.name);
  };
  if (!argument.is_set) refuse(CL_INVALID_KERNEL_ARGS, "{} has not been set", name());
  if (argument.buffer_id == 0) return {.value = argument.value, .local_bytes = argument.local_bytes};
  auto buffer = argument.buffer.lock();
  if (!buffer) {
    const auto cause = fmt::format("{} is buffer {}, which was released before the launch", name(), argument.buffer_id);
    simulation().report({.kind = Finding::Kind::use_after_free, .message = cause, .subject = name()});
    throw Refusal(CL_INVALID_KERNEL_ARGS, cause);
  }
  buffer->check_svm_is_alive();
  if (const auto excess = excess_constant_memory(kernel, parameter, buffer->size))
    refuse(CL_OUT_OF_RESOURCES, "{} is a buffer {}", name(), *excess);
  return {.value = argument.value, .buffer = std::move(buffer)};
}

work::Launch launch_of(const Queue& queue, const Kernel& kernel, const Launch& shape) try {
  queue.context->require_same(kernel.program->context);
  const detail::KernelState& state = kernel.state();
  work::Launch launch{state.backend};
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i)
    launch.arguments.push_back(bind(kernel.arguments[i], state, i));
  require(shape.local.dimensions() != 0 || kernel.signature.required_group[0] == 0, CL_INVALID_WORK_GROUP_SIZE,
          "a kernel with reqd_work_group_size needs its local size");
  launch.geometry = settle_geometry(state, shape);
  auto arguments = launch.backend_arguments();
  check_local_memory(state, {launch.kernel, launch.geometry, arguments, {}});
  return launch;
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
  if (global == nullptr || std::count(global, global + dimensions, 0U) != 0) {
    queue->context->require_same(kernel->program->context);
    queue->enqueue(CL_COMMAND_NDRANGE_KERNEL, {count, awaited, event}, {});
    return;
  }
  const Launch shape{range_of(dimensions, global), range_of(dimensions, local), range_of(dimensions, offset)};
  queue->enqueue(CL_COMMAND_NDRANGE_KERNEL, {count, awaited, event}, launch_of(*queue, *kernel, shape));
}

void enqueue_task(cl_command_queue queue_handle, cl_kernel kernel, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  queue->enqueue(CL_COMMAND_TASK, {count, awaited, event}, launch_of(*queue, *Kernel::from(kernel), {1, 1}));
}

}  // namespace

void add_launch_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueNDRangeKernel, enqueue_range);
  SIMGPU_ENTRY(clEnqueueTask, enqueue_task);
}

}  // namespace simgpu::icd
