#include "dropin/opencl/kernel.hpp"

#include <algorithm>

#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

cl_kernel create_kernel(cl_program handle, const char* name) {
  const auto program = Program::from(handle);
  const auto& signatures = program->built().signatures();
  require(name != nullptr, CL_INVALID_VALUE, "the name is null");
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  if (found == signatures.end()) refuse(CL_INVALID_KERNEL_NAME, "the program has no kernel {}", name);
  return std::make_shared<Kernel>(program, *found)->hand_out();
}

void create_kernels(cl_program handle, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  const auto program = Program::from(handle);
  const auto& signatures = program->built().signatures();
  if (kernels != nullptr && room < signatures.size())
    refuse(CL_INVALID_VALUE, "the program has {} kernels, and there is room for {}", signatures.size(), room);
  if (count != nullptr) *count = signatures.size();
  if (kernels == nullptr) return;
  for (const Signature& signature : signatures) *kernels++ = std::make_shared<Kernel>(program, signature)->hand_out();
}

cl_kernel clone_kernel(cl_kernel handle) {
  const auto original = Kernel::from(handle);
  const auto clone = std::make_shared<Kernel>(original->program, original->signature);
  clone->arguments = original->arguments;
  return clone->hand_out();
}

void kernel_info(cl_kernel handle, cl_kernel_info name, std::size_t room, void* target, std::size_t* length) {
  const auto kernel = Kernel::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_KERNEL_REFERENCE_COUNT: return reply.value<cl_uint>(kernel->references());
    case CL_KERNEL_CONTEXT: return reply.value<cl_context>(kernel->program->context->handle());
    case CL_KERNEL_PROGRAM: return reply.value<cl_program>(kernel->program->handle());
    default: return reply.give(sim::kernel_answer(kernel->signature, name), name);
  }
}

void group_info(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name, std::size_t room, void* target,
                std::size_t* length) {
  const auto kernel = Kernel::from(handle);
  if (device != nullptr) check_device(device);
  const Reply reply{room, target, length};
  std::size_t local_bytes = 0;
  for (const Kernel::Argument& argument : kernel->arguments) local_bytes += argument.local_bytes;
  reply.give(sim::group_answer(kernel->state(), local_bytes, name), name);
}

void sub_group_info(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info name, std::size_t given_bytes,
                    const void* given, std::size_t room, void* target, std::size_t* length) {
  const auto kernel = Kernel::from(handle);
  if (device != nullptr) check_device(device);
  const bool is_whole = given != nullptr && given_bytes % sizeof(std::size_t) == 0;
  const std::span sizes(static_cast<const std::size_t*>(given), is_whole ? given_bytes / sizeof(std::size_t) : 0);
  const sim::Answer answer = sim::sub_group_answer(kernel->state(), name, sizes, room / sizeof(std::size_t));
  if (!answer) refuse(CL_INVALID_VALUE, "{:#x} is none of its queries, or takes another input", name);
  Reply{room, target, length}.list<std::byte>(*answer);
}

void argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, std::size_t room, void* target,
                   std::size_t* length) {
  const auto kernel = Kernel::from(handle);
  const Parameter& parameter = kernel->parameter(index);
  require(kernel->program->has_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
          "the program was built without -cl-kernel-arg-info");
  const Reply reply{room, target, length};
  reply.give(sim::parameter_answer(parameter, name), name);
}

}  // namespace

const Parameter& Kernel::parameter(cl_uint index) const {
  if (index >= signature.parameters.size())
    refuse(CL_INVALID_ARG_INDEX, "kernel {} has {} parameters, and none of index {}", signature.name,
           signature.parameters.size(), index);
  return signature.parameters[index];
}

void add_kernel_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateKernel, create_kernel);
  SIMGPU_ENTRY(clCreateKernelsInProgram, create_kernels);
  SIMGPU_ENTRY(clRetainKernel, Kernel::retain_entry);
  SIMGPU_ENTRY(clReleaseKernel, Kernel::release_entry);
  SIMGPU_ENTRY(clCloneKernel, clone_kernel);
  SIMGPU_ENTRY(clGetKernelSubGroupInfo, sub_group_info);
  table.clGetKernelSubGroupInfoKHR = table.clGetKernelSubGroupInfo;
  SIMGPU_ENTRY(clGetKernelInfo, kernel_info);
  SIMGPU_ENTRY(clGetKernelWorkGroupInfo, group_info);
  SIMGPU_ENTRY(clGetKernelArgInfo, argument_info);
}

}  // namespace simgpu::icd
