#include "opencl/kernel.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace simgpu::opencl {
namespace {

constexpr const char* wrapper_prefix = "simgpu_offset_";

bool takes_buffer(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::global_pointer || parameter.kind == Parameter::Kind::constant_pointer;
}

}  // namespace

std::string offset_wrapper(const Signature& kernel) {
  if (std::ranges::none_of(kernel.parameters, takes_buffer)) return {};
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  std::string offsets;
  for (const Parameter& parameter : kernel.parameters) {
    const std::string name = fmt::format("simgpu_{}", parameters.size());
    if (takes_buffer(parameter)) {
      const char* space = parameter.kind == Parameter::Kind::global_pointer ? "__global" : "__constant";
      parameters.push_back(fmt::format("{} char* {}", space, name));
      arguments.push_back(fmt::format("({0} void*)({1} + {1}_offset)", space, name));
      offsets += fmt::format(", unsigned long {}_offset", name);
    } else {
      const bool is_local = parameter.kind == Parameter::Kind::local_pointer;
      parameters.push_back(
          fmt::format("{} {}", is_local ? "__local long16*" : parameter.type.name, name));  // the widest alignment
      arguments.push_back((is_local ? "(__local void*)" : "") + name);
    }
  }
  const std::string group = kernel.required_group[0] == 0 ? ""
                                                          : fmt::format("__attribute__((reqd_work_group_size({})))",
                                                                        fmt::join(kernel.required_group, ", "));
  return fmt::format("\n\n__kernel {} void {}{}({}{}) {{ {}({}); }}\n", group, wrapper_prefix, kernel.symbol,
                     fmt::join(parameters, ", "), offsets, kernel.symbol, fmt::join(arguments, ", "));
}

Kernel::Kernel(cl_program program, cl_device_id device, Signature signature, std::function<cl_program()> with_offsets)
    : signature_(std::move(signature)),
      with_offsets_(std::move(with_offsets)),
      kernel_(create(cl().CreateKernel, program, signature_.symbol.c_str())),
      static_local_bytes_(
          query<cl_ulong>(cl().GetKernelWorkGroupInfo, kernel_.get(), device, CL_KERNEL_LOCAL_MEM_SIZE)),
      safe_group_size_(
          query<std::size_t>(cl().GetKernelWorkGroupInfo, kernel_.get(), device, CL_KERNEL_WORK_GROUP_SIZE)) {}

void Kernel::set_argument(cl_kernel kernel, cl_uint index, const backend::Argument& argument) const {
  const std::uintptr_t memory = argument.memory != nullptr ? (*argument.memory)->native() : 0;
  cl_int status = CL_SUCCESS;
  if (argument.local_bytes != 0) {
    status = cl().SetKernelArg(kernel, index, argument.local_bytes, nullptr);
  } else if (!argument.value.empty()) {
    status = cl().SetKernelArg(kernel, index, argument.value.size(), argument.value.data());
  } else {
    status = cl().SetKernelArg(kernel, index, sizeof memory, &memory);
  }
  if (status != CL_SUCCESS) check(status, fmt::format("setting argument {} of kernel {}", index, signature_.name));
}

/// It has its offsets set.
cl_kernel Kernel::wrapper_for(std::span<const backend::Argument> arguments) {
  if (std::ranges::none_of(signature_.parameters, takes_buffer)) {
    fail(Errc::unsupported,
         "kernel {} cannot take a view at an offset, since the driver does not tell its parameters; load it from a "
         "module",
         signature_.name);
  }
  if (!wrapper_)
    wrapper_.reset(create(cl().CreateKernel, with_offsets_(), (wrapper_prefix + signature_.symbol).c_str()));
  auto next = static_cast<cl_uint>(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (takes_buffer(signature_.parameters[i]))
      call(cl().SetKernelArg, wrapper_.get(), next++, sizeof(cl_ulong), &arguments[i].offset);
  }
  return wrapper_.get();
}

void Kernel::launch(const backend::Launch& launch, cl_command_queue queue) {
  const backend::Geometry& shape = launch.geometry;
  std::array<std::size_t, 3> global{};
  for (std::size_t axis = 0; axis < 3; ++axis) global[axis] = shape.groups[axis] * shape.group_size[axis];
  const bool has_global_offset = (shape.offset[0] | shape.offset[1] | shape.offset[2]) != 0;
  const bool has_views =
      std::ranges::any_of(launch.arguments, [](const backend::Argument& each) { return each.offset != 0; });
  const std::scoped_lock lock(mutex_);
  cl_kernel kernel = has_views ? wrapper_for(launch.arguments) : kernel_.get();
  for (cl_uint index = 0; index < launch.arguments.size(); ++index)
    set_argument(kernel, index, launch.arguments[index]);
  const cl_int status =
      cl().EnqueueNDRangeKernel(queue, kernel, shape.dimensions, has_global_offset ? shape.offset.data() : nullptr,
                                global.data(), shape.group_size.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) check(status, "launching kernel " + signature_.name);
}

}  // namespace simgpu::opencl
