#include "opencl/kernel.hpp"

#include <algorithm>

#include "opencl/offsets.hpp"
#include "support/fail.hpp"

namespace simgpu::opencl {
Kernel::Kernel(cl_program program, cl_device_id device, Signature signature, std::shared_ptr<const Source> whole,
               std::function<Owned<cl_program>(const Source&)> build)
    : signature_(std::move(signature)),
      whole_(std::move(whole)),
      build_(std::move(build)),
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

Owned<cl_kernel> Kernel::build_with_offsets() const {
  const auto refuse = [&](std::string_view cause) {
    fail(Errc::unsupported, "OpenCL cannot give kernel {} a view that begins after its buffer does: {}",
         signature_.name, cause);
  };
  const auto buffers = static_cast<std::size_t>(std::ranges::count_if(signature_.parameters, takes_buffer));
  if (buffers == 0) refuse("the driver does not tell its parameters; load it from a module");
  const bool has_local_variables = static_local_bytes_ > 1;  // NVIDIA counts a byte for none
  const auto [source, symbol] = (has_local_variables ? edit_with_offsets : wrap_with_offsets)(*whole_, signature_);
  Owned<cl_kernel> kernel;
  try {
    kernel.reset(create(cl().CreateKernel, build_(source).get(), symbol.c_str()));
  } catch (const Error& error) {
    if (error.code() != Errc::compile_failed) throw;
    refuse(fmt::format("if it has `local` variables, no other kernel may call it\n{}", error.what()));
  }
  if (query<cl_uint>(cl().GetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS) != signature_.parameters.size() + buffers) {
    refuse(
        "it has `local` variables, and a macro makes its name; write the name out, or pass the local memory as an "
        "argument");
  }
  return kernel;
}

cl_kernel Kernel::with_offsets_of(std::span<const backend::Argument> arguments) {
  if (!with_offsets_) with_offsets_ = build_with_offsets();
  auto next = static_cast<cl_uint>(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (takes_buffer(signature_.parameters[i]))
      call(cl().SetKernelArg, with_offsets_.get(), next++, sizeof(cl_ulong), &arguments[i].offset);
  }
  return with_offsets_.get();
}

void Kernel::launch(const backend::Launch& launch, cl_command_queue queue) {
  const backend::Geometry& shape = launch.geometry;
  std::array<std::size_t, 3> global{};
  for (std::size_t axis = 0; axis < 3; ++axis) global[axis] = shape.groups[axis] * shape.group_size[axis];
  const bool has_global_offset = (shape.offset[0] | shape.offset[1] | shape.offset[2]) != 0;
  const bool has_views =
      std::ranges::any_of(launch.arguments, [](const backend::Argument& each) { return each.offset != 0; });
  const std::scoped_lock lock(mutex_);
  cl_kernel kernel = has_views ? with_offsets_of(launch.arguments) : kernel_.get();
  for (cl_uint index = 0; index < launch.arguments.size(); ++index)
    set_argument(kernel, index, launch.arguments[index]);
  const cl_int status =
      cl().EnqueueNDRangeKernel(queue, kernel, shape.dimensions, has_global_offset ? shape.offset.data() : nullptr,
                                global.data(), shape.group_size.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) check(status, "launching kernel " + signature_.name);
}

}  // namespace simgpu::opencl
