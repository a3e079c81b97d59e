#include <algorithm>
#include <numeric>

#include "abi/mailbox.hpp"
#include "queries/answers.hpp"

namespace simgpu::sim {
namespace {

cl_kernel_arg_address_qualifier address_qualifier(const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::image:
    case Parameter::Kind::global_pointer: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case Parameter::Kind::constant_pointer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case Parameter::Kind::local_pointer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_type_qualifier type_qualifiers(const Parameter& parameter) {
  const auto bit = [&](const char* word, cl_kernel_arg_type_qualifier value) {
    return parameter.opencl_qualifiers.find(word) != std::string::npos ? value : 0;
  };
  return bit("const", CL_KERNEL_ARG_TYPE_CONST) | bit("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
         bit("volatile", CL_KERNEL_ARG_TYPE_VOLATILE);
}

cl_kernel_arg_access_qualifier access_qualifier(const Parameter& parameter) {
  if (parameter.opencl_access == "read_only") return CL_KERNEL_ARG_ACCESS_READ_ONLY;
  if (parameter.opencl_access == "write_only") return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  return parameter.opencl_access.empty() ? CL_KERNEL_ARG_ACCESS_NONE : CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

std::size_t items_in(std::span<const std::size_t> sizes) {
  return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

std::size_t largest_group(const detail::KernelState& kernel) {
  const std::size_t required = items_in(kernel.signature.required_group);
  return std::min(kernel.device->backend->properties().max_group_size, required != 0 ? required : SIZE_MAX);
}

std::size_t sub_groups_in(std::size_t items) { return (items + warp_size - 1) / warp_size; }

/// Zeros if no group has so many.
std::vector<std::size_t> group_with(const detail::KernelState& kernel, std::size_t sub_groups, std::size_t axes) {
  const auto& required = kernel.signature.required_group;
  std::vector<std::size_t> size(axes, 1);
  size.front() = sub_groups * warp_size;
  if (required[0] != 0) std::copy_n(required.begin(), axes, size.begin());
  const bool fits = items_in(size) <= largest_group(kernel) && sub_groups_in(items_in(size)) == sub_groups;
  return fits && sub_groups != 0 ? size : std::vector<std::size_t>(axes);
}

}  // namespace

Answer kernel_answer(const Signature& signature, cl_uint name) {
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return text_answer(signature.name);
    case CL_KERNEL_NUM_ARGS: return value_answer<cl_uint>(signature.parameters.size());
    case CL_KERNEL_ATTRIBUTES: return text_answer(signature.opencl_attributes);
    default: return std::nullopt;
  }
}

Answer group_answer(const detail::KernelState& kernel, std::size_t added_local_bytes, cl_uint name) {
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return value_answer<std::size_t>(largest_group(kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return list_answer<std::size_t>(kernel.signature.required_group);
    // Programs take this for the number of work-items in lockstep, and here none are.
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return value_answer<std::size_t>(1);
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return value_answer<cl_ulong>(kernel.backend->static_local_bytes() + added_local_bytes);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return value_answer<cl_ulong>(kernel.backend->private_bytes());
    default: return std::nullopt;
  }
}

Answer sub_group_answer(const detail::KernelState& kernel, cl_uint name, std::span<const std::size_t> given,
                        std::size_t room) {
  const bool is_size = !given.empty() && given.size() <= 3;
  switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: return is_size ? value_answer<std::size_t>(warp_size) : std::nullopt;
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return is_size ? value_answer<std::size_t>(sub_groups_in(items_in(given))) : std::nullopt;
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
      if (given.size() != 1) return std::nullopt;
      return list_answer<std::size_t>(group_with(kernel, given[0], room == 0 ? 3 : std::min<std::size_t>(room, 3)));
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: return value_answer<std::size_t>(sub_groups_in(largest_group(kernel)));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return value_answer<std::size_t>(0);
    default: return std::nullopt;
  }
}

Answer parameter_answer(const Parameter& parameter, cl_uint name) {
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return value_answer<cl_kernel_arg_address_qualifier>(address_qualifier(parameter));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return value_answer<cl_kernel_arg_access_qualifier>(access_qualifier(parameter));
    case CL_KERNEL_ARG_TYPE_NAME: return text_answer(parameter.opencl_type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return value_answer<cl_kernel_arg_type_qualifier>(type_qualifiers(parameter));
    case CL_KERNEL_ARG_NAME: return text_answer(parameter.name);
    default: return std::nullopt;
  }
}

}  // namespace simgpu::sim
