#include "opencl/interface.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "compiler/compiler.hpp"

namespace simgpu::opencl {
namespace {

using ScalarKind = ElementType::Kind;

/// Such as "uint4".
DataType type_named(const std::string& name) {
  constexpr std::array<std::pair<std::string_view, ElementType>, 11> scalars{{
      {"char", {ScalarKind::signed_integer, 1}},
      {"uchar", {ScalarKind::unsigned_integer, 1}},
      {"short", {ScalarKind::signed_integer, 2}},
      {"ushort", {ScalarKind::unsigned_integer, 2}},
      {"int", {ScalarKind::signed_integer, 4}},
      {"uint", {ScalarKind::unsigned_integer, 4}},
      {"long", {ScalarKind::signed_integer, 8}},
      {"ulong", {ScalarKind::unsigned_integer, 8}},
      {"half", {ScalarKind::floating, 2}},
      {"float", {ScalarKind::floating, 4}},
      {"double", {ScalarKind::floating, 8}},
  }};
  for (const auto& [stem, scalar] : scalars) {
    if (name == stem) return {name, scalar.size, scalar};
    for (const std::size_t lanes : {2, 3, 4, 8, 16}) {
      if (name == std::string(stem) + std::to_string(lanes))
        return {name, scalar.size * (lanes == 3 ? 4 : lanes), scalar};
    }
  }
  return {name, 0, {}};
}

Parameter describe_parameter(cl_kernel kernel, cl_uint index) {
  std::size_t length = 0;
  if (cl().GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, 0, nullptr, &length) != CL_SUCCESS) {
    return {"", Parameter::Kind::untyped, {"unknown", 0, {}}};
  }
  auto type = query<std::string>(cl().GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  type.erase(type.find_last_not_of("* ") + 1);
  Parameter parameter{
      query<std::string>(cl().GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME), {}, type_named(type)};
  switch (
      query<cl_kernel_arg_address_qualifier>(cl().GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: parameter.kind = Parameter::Kind::global_pointer; break;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: parameter.kind = Parameter::Kind::constant_pointer; break;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: parameter.kind = Parameter::Kind::local_pointer; break;
    default: parameter.kind = Parameter::Kind::value;
  }
  parameter.is_const =
      (query<cl_kernel_arg_type_qualifier>(cl().GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER) &
       CL_KERNEL_ARG_TYPE_CONST) != 0;
  return parameter;
}

Signature describe_kernel(cl_program program, cl_device_id device, const std::string& name) {
  const Owned<cl_kernel> kernel(create(cl().CreateKernel, program, name.c_str()));
  Signature signature{name, name, {}, {}};
  const auto count = query<cl_uint>(cl().GetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
  for (cl_uint index = 0; index < count; ++index)
    signature.parameters.push_back(describe_parameter(kernel.get(), index));
  signature.required_group = query<std::array<std::size_t, 3>>(cl().GetKernelWorkGroupInfo, kernel.get(), device,
                                                               CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  return signature;
}

Interface own_interface(const Source& source) {
  if (source.precompiled) return source.precompiled->interface;
  try {
    return compiler::compile(source).interface;
  } catch (const Error&) {  // there is no compiler, or the source uses a vendor's extension
    return {};
  }
}

bool agree(const Parameter& own, const Parameter& reported) {
  if (reported.kind == Parameter::Kind::untyped) return true;
  return own.kind == reported.kind && (reported.type.size == 0 || reported.type.size == own.type.size);
}

}  // namespace

Interface interface_of(cl_program program, cl_device_id device, const Source& source) {
  const Interface own = own_interface(source);
  const auto find_own = [&](const Signature& kernel) {
    return std::ranges::find(own.kernels, kernel.name, &Signature::name);
  };
  Interface interface{.kernels = {}, .variables = {}, .log = own.log};
  std::istringstream names(query<std::string>(cl().GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(names, name, ';');) {
    Signature& kernel = interface.kernels.emplace_back(describe_kernel(program, device, name));
    const auto known = find_own(kernel);
    if (known != own.kernels.end() && std::ranges::equal(known->parameters, kernel.parameters, agree)) {
      kernel.parameters = known->parameters;
    }
  }
  std::ranges::sort(interface.kernels, {},
                    [&](const Signature& kernel) { return std::pair(find_own(kernel), kernel.name); });
  return interface;
}

}  // namespace simgpu::opencl
