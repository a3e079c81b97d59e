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

const Parameter& parameter_of(const Kernel& kernel, cl_uint index) {
  const auto& parameters = kernel.signature.parameters;
  if (index >= parameters.size())
    refuse(CL_INVALID_ARG_INDEX, "kernel {} has {} parameters, and none of index {}", kernel.signature.name,
           parameters.size(), index);
  return parameters[index];
}

void set_argument(cl_kernel handle, cl_uint index, std::size_t size, const void* value) {
  const auto kernel = Kernel::from(handle);
  const Parameter& parameter = parameter_of(*kernel, index);
  const auto expect = [&](bool holds, cl_int code, std::string_view cause) {
    if (!holds)
      refuse(code, "argument {} of kernel {} (`{} {}`) {}", index, kernel->signature.name, parameter.opencl_type,
             parameter.name, cause);
  };
  Kernel::Argument argument{true};
  if (parameter.kind == Parameter::Kind::local_pointer) {
    expect(value == nullptr, CL_INVALID_ARG_VALUE, "is local memory, which takes a size and no value");
    expect(size != 0, CL_INVALID_ARG_SIZE, "is local memory of size 0");
    argument.local_bytes = size;
  } else if (parameter.kind == Parameter::Kind::value) {
    expect(value != nullptr, CL_INVALID_ARG_VALUE, "needs a value");
    if (size != parameter.type.size)
      expect(false, CL_INVALID_ARG_SIZE, fmt::format("has {} bytes, and was given {}", parameter.type.size, size));
    argument.value.assign(static_cast<const char*>(value), size);
  } else {
    expect(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "takes a handle, such as a cl_mem");
    expect(parameter.opencl_type != "sampler_t", CL_INVALID_SAMPLER, "is a sampler, and the simulator has none");
    cl_mem given = nullptr;
    if (value != nullptr) std::memcpy(static_cast<void*>(&given), value, size);
    if (given != nullptr) {
      const auto buffer = Buffer::from(given);
      expect(buffer->context == kernel->program->context, CL_INVALID_MEM_OBJECT, "is a buffer of another context");
      argument.buffer = buffer;
      argument.buffer_id = buffer->id;
    }
  }
  kernel->arguments[index] = std::move(argument);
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

void argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, std::size_t room, void* target,
                   std::size_t* length) {
  const auto kernel = Kernel::from(handle);
  const Parameter& parameter = parameter_of(*kernel, index);
  require(kernel->program->has_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
          "the program was built without -cl-kernel-arg-info");
  const Reply reply{room, target, length};
  reply.give(sim::parameter_answer(parameter, name), name);
}

}  // namespace

void add_kernel_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateKernel, create_kernel);
  SIMGPU_ENTRY(clCreateKernelsInProgram, create_kernels);
  SIMGPU_ENTRY(clRetainKernel, Kernel::retain_entry);
  SIMGPU_ENTRY(clReleaseKernel, Kernel::release_entry);
  SIMGPU_ENTRY(clSetKernelArg, set_argument);
  SIMGPU_ENTRY(clGetKernelInfo, kernel_info);
  SIMGPU_ENTRY(clGetKernelWorkGroupInfo, group_info);
  SIMGPU_ENTRY(clGetKernelArgInfo, argument_info);
}

}  // namespace simgpu::icd
