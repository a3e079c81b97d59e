#include "core/buffer_state.hpp"
#include "queries/answers.hpp"
#include "queries/open.hpp"

namespace simgpu::sim {
namespace {

Answer answer_for(const detail::DeviceState& device, cl_uint name) {
  if (name == CL_CONTEXT_NUM_DEVICES) return value_answer<cl_uint>(1);
  const Answer answer = device_answer(device.backend->properties(), name);
  return answer ? answer : platform_answer(name);
}

Answer answer_for(const detail::BufferState& buffer, cl_uint name) {
  switch (name) {
    case CL_MEM_TYPE: return value_answer<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return value_answer<cl_mem_flags>(static_cast<cl_mem_flags>(buffer.flags));
    case CL_MEM_SIZE: return value_answer<std::size_t>(buffer.allocated_bytes());
    case CL_MEM_MAP_COUNT: return value_answer<cl_uint>(buffer.mappings);
    case CL_MEM_OFFSET: return value_answer<std::size_t>(0);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return value_answer<cl_mem>(nullptr);
    case CL_MEM_REFERENCE_COUNT: return value_answer<cl_uint>(1);
    default: return std::nullopt;
  }
}

Answer answer_for(const simgpu::Program& program, cl_uint name) {
  switch (name) {
    case CL_PROGRAM_SOURCE: return text_answer(program.info(info::source));
    case CL_PROGRAM_NUM_KERNELS: return value_answer<std::size_t>(program.info(info::kernel_count));
    case CL_PROGRAM_KERNEL_NAMES: return text_answer(fmt::to_string(fmt::join(program.kernel_names(), ";")));
    case CL_PROGRAM_BUILD_STATUS: return value_answer<cl_build_status>(CL_BUILD_SUCCESS);
    case CL_PROGRAM_BUILD_LOG: return text_answer(program.log());
    case CL_PROGRAM_BINARY_TYPE: return value_answer<cl_program_binary_type>(CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    case CL_PROGRAM_NUM_DEVICES:
    case CL_PROGRAM_REFERENCE_COUNT: return value_answer<cl_uint>(1);
    default: return std::nullopt;
  }
}

Answer answer_for(const detail::KernelState& kernel, cl_uint name, cl_uint index) {
  if (name == CL_KERNEL_REFERENCE_COUNT) return value_answer<cl_uint>(1);
  if (Answer answer = kernel_answer(kernel.signature, name)) return answer;
  if (Answer answer = group_answer(kernel, 0, name)) return answer;
  if (index >= kernel.signature.parameters.size())
    fail(Errc::invalid_argument, "kernel {} has no argument {}", kernel.signature.name, index);
  return parameter_answer(kernel.signature.parameters[index], name);
}

Answer answer_for_queue(cl_uint name) {
  if (name == CL_QUEUE_REFERENCE_COUNT) return value_answer<cl_uint>(1);
  if (name == CL_QUEUE_PROPERTIES) return value_answer<cl_command_queue_properties>(CL_QUEUE_PROFILING_ENABLE);
  return std::nullopt;
}

/// An event is a marker, which takes no time.
Answer answer_for(const simgpu::Event& event, cl_uint name) {
  switch (name) {
    case CL_EVENT_COMMAND_TYPE: return value_answer<cl_command_type>(CL_COMMAND_MARKER);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return value_answer<cl_int>(event.done() ? CL_COMPLETE : CL_SUBMITTED);
    case CL_EVENT_REFERENCE_COUNT: return value_answer<cl_uint>(1);
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT:
    case CL_PROFILING_COMMAND_START:
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
      if (!event.done()) fail(Errc::invalid_argument, "an event has no times until it is reached; wait for it first");
      return value_answer<cl_ulong>(detail::Access::state(event)->backend->nanoseconds());
    default: return std::nullopt;
  }
}

Answer answer_for(const detail::OpenclQuery& asked) {
  const cl_uint name = asked.parameter;
  switch (asked.subject) {
    case detail::of_device: return answer_for(*detail::Access::state(asked.device), name);
    case detail::of_buffer:
      return answer_for(*detail::Access::state_or_null(*static_cast<const detail::RawBuffer*>(asked.object)), name);
    case detail::of_program: return answer_for(*static_cast<const simgpu::Program*>(asked.object), name);
    case detail::of_kernel:
      return answer_for(*detail::Access::state(*static_cast<const simgpu::Kernel*>(asked.object)), name, asked.index);
    case detail::of_queue: return answer_for_queue(name);
    case detail::of_event: break;
  }
  return answer_for(*static_cast<const simgpu::Event*>(asked.object), name);
}

}  // namespace

std::vector<std::byte> answer_query(const detail::OpenclQuery& asked) {
  Answer answer = answer_for(asked);
  if (!answer) {
    fail(Errc::invalid_argument,
         "this object has no OpenCL parameter {:#x} on the simulator, which has none of OpenCL's handles either",
         asked.parameter);
  }
  return std::move(*answer);
}

}  // namespace simgpu::sim
