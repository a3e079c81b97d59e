#include "queries/answers.hpp"

#include <algorithm>

namespace simgpu::sim {
namespace {

std::string device_extensions(const DeviceProperties& is) {
  return fmt::format(
      "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
      "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
      "cl_khr_int64_extended_atomics cl_khr_icd{}",
      is.has_doubles ? " cl_khr_fp64" : "");
}

cl_kernel_arg_address_qualifier address_qualifier(const Parameter& parameter) {
  switch (parameter.kind) {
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

}  // namespace

Answer platform_answer(cl_uint name) {
  switch (name) {
    case CL_PLATFORM_PROFILE: return text_answer("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return text_answer(opencl_version);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return text_answer("simgpu");
    case CL_PLATFORM_EXTENSIONS: return text_answer("cl_khr_icd");
    default: return std::nullopt;
  }
}

Answer device_answer(const DeviceProperties& is, cl_uint name) {
  constexpr cl_device_fp_config ieee =
      CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
  constexpr cl_uint widest_type = sizeof(cl_long16);
  switch (name) {
    case CL_DEVICE_TYPE: return value_answer<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR: return text_answer(is.vendor);
    case CL_DEVICE_NAME: return text_answer(is.name);
    case CL_DRIVER_VERSION: return text_answer(SIMGPU_VERSION);
    case CL_DEVICE_PROFILE: return text_answer("FULL_PROFILE");
    case CL_DEVICE_VERSION: return text_answer(opencl_version);
    case CL_DEVICE_OPENCL_C_VERSION: return text_answer("OpenCL C 1.2 simgpu");
    case CL_DEVICE_EXTENSIONS: return text_answer(device_extensions(is));
    case CL_DEVICE_BUILT_IN_KERNELS: return text_answer("");

    case CL_DEVICE_MAX_COMPUTE_UNITS: return value_answer<cl_uint>(is.compute_units);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return value_answer<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return list_answer<std::size_t>(is.max_group_shape);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return value_answer<std::size_t>(is.max_group_size);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return value_answer<cl_uint>(1000);
    case CL_DEVICE_ADDRESS_BITS: return value_answer<cl_uint>(64);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return value_answer<std::size_t>(4096);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return value_answer<std::size_t>(1);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return value_answer<std::size_t>(1 << 20);
    case CL_DEVICE_EXECUTION_CAPABILITIES: return value_answer<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_PROPERTIES: return value_answer<cl_command_queue_properties>(queue_properties);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return value_answer<cl_device_fp_config>(ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return value_answer<cl_device_fp_config>(is.has_doubles ? ieee : 0);
    case CL_DEVICE_HALF_FP_CONFIG: return value_answer<cl_device_fp_config>(0);

    case CL_DEVICE_GLOBAL_MEM_SIZE: return value_answer<cl_ulong>(is.global_memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return value_answer<cl_ulong>(is.max_allocation_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return value_answer<cl_ulong>(is.constant_memory_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return value_answer<cl_uint>(8);
    case CL_DEVICE_LOCAL_MEM_SIZE: return value_answer<cl_ulong>(is.local_memory_bytes);
    case CL_DEVICE_LOCAL_MEM_TYPE: return value_answer<cl_device_local_mem_type>(CL_LOCAL);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return value_answer<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return value_answer<cl_ulong>(1 << 20);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return value_answer<cl_uint>(8 * is.base_alignment);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return value_answer<cl_uint>(widest_type);

    case CL_DEVICE_PARENT_DEVICE: return value_answer<cl_device_id>(nullptr);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPE: return value_answer<cl_device_partition_property>(0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return value_answer<cl_device_affinity_domain>(0);

    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return value_answer<cl_uint>(is.has_doubles ? 1 : 0);
    // A `cl_bool` is a `cl_uint`.
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return value_answer<cl_uint>(1);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS: return value_answer<cl_uint>(0);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return value_answer<std::size_t>(0);
    default: return std::nullopt;
  }
}

Answer kernel_answer(const Signature& signature, cl_uint name) {
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return text_answer(signature.name);
    case CL_KERNEL_NUM_ARGS: return value_answer<cl_uint>(signature.parameters.size());
    case CL_KERNEL_ATTRIBUTES: return text_answer(signature.opencl_attributes);
    default: return std::nullopt;
  }
}

Answer group_answer(const detail::KernelState& kernel, std::size_t added_local_bytes, cl_uint name) {
  const auto& required = kernel.signature.required_group;
  const std::size_t most = kernel.device->backend->properties().max_group_size;
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return value_answer<std::size_t>(required[0] != 0 ? std::min(most, required[0] * required[1] * required[2])
                                                        : most);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return list_answer<std::size_t>(required);
    // Programs take this for the number of work-items in lockstep, and here none are.
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return value_answer<std::size_t>(1);
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return value_answer<cl_ulong>(kernel.backend->static_local_bytes() + added_local_bytes);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return value_answer<cl_ulong>(kernel.backend->private_bytes());
    default: return std::nullopt;
  }
}

Answer parameter_answer(const Parameter& parameter, cl_uint name) {
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return value_answer<cl_kernel_arg_address_qualifier>(address_qualifier(parameter));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return value_answer<cl_kernel_arg_access_qualifier>(CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_NAME: return text_answer(parameter.opencl_type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return value_answer<cl_kernel_arg_type_qualifier>(type_qualifiers(parameter));
    case CL_KERNEL_ARG_NAME: return text_answer(parameter.name);
    default: return std::nullopt;
  }
}

}  // namespace simgpu::sim
