#include <fmt/format.h>

#include "abi/mailbox.hpp"
#include "compiler/spirv.hpp"
#include "config.hpp"
#include "core/opencl_features.hpp"
#include "queries/answers.hpp"

namespace simgpu::sim {
namespace {

constexpr const char* opencl_version = "OpenCL 3.0 simgpu " SIMGPU_VERSION;
constexpr cl_version first_version = CL_MAKE_VERSION(1, 0, 0), third_version = CL_MAKE_VERSION(3, 0, 0);

using Names = std::vector<std::string_view>;

Names platform_extensions() { return {"cl_khr_icd", "cl_khr_extended_versioning"}; }

Names device_extensions(const DeviceProperties& is) {
  Names names = platform_extensions();
  names.insert(names.end(), opencl_extensions.begin(), opencl_extensions.end());
  names.emplace_back("cl_khr_create_command_queue");
  if (is.has_doubles) names.emplace_back("cl_khr_fp64");
  if (compiler::find_spirv_translator()) names.emplace_back("cl_khr_il_program");
  return names;
}

Names language_features(const DeviceProperties& is) {
  Names names(opencl_features.begin(), opencl_features.end());
  if (is.has_doubles) names.emplace_back("__opencl_c_fp64");
  return names;
}

std::vector<cl_version> spirv_versions() {
  std::vector<cl_version> versions;
  for (cl_version minor = 0; minor <= 4; ++minor) versions.push_back(CL_MAKE_VERSION(1, minor, 0));
  return compiler::find_spirv_translator() ? versions : std::vector<cl_version>();
}

/// Each name with each version.
Answer versions_answer(const Names& names, const std::vector<cl_version>& versions) {
  std::vector<cl_name_version> all;
  for (const std::string_view name : names) {
    for (const cl_version version : versions)
      name.copy(all.emplace_back(cl_name_version{version, {}}).name, CL_NAME_VERSION_MAX_NAME_SIZE - 1);
  }
  return list_answer<cl_name_version>(all);
}

Answer words_answer(const auto& words) { return text_answer(fmt::to_string(fmt::join(words, " "))); }

Answer language_answer(const DeviceProperties& is, cl_uint name) {
  constexpr cl_device_atomic_capabilities atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                                    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                                                    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
  switch (name) {
    case CL_DEVICE_NUMERIC_VERSION: return value_answer<cl_version>(third_version);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return text_answer("v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS: return words_answer(device_extensions(is));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return versions_answer(device_extensions(is), {first_version});
    // These name only versions that it has in full, and 2.0 has pipes.
    case CL_DEVICE_OPENCL_C_VERSION: return text_answer("OpenCL C 1.2 simgpu");
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: return value_answer<cl_version>(CL_MAKE_VERSION(1, 2, 0));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return versions_answer({"OpenCL C"},
                             {first_version, CL_MAKE_VERSION(1, 1, 0), CL_MAKE_VERSION(1, 2, 0), third_version});
    case CL_DEVICE_OPENCL_C_FEATURES: return versions_answer(language_features(is), {third_version});
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return versions_answer({}, {});
    case CL_DEVICE_ILS_WITH_VERSION: return versions_answer({"SPIR-V"}, spirv_versions());
    case CL_DEVICE_IL_VERSION: {
      std::vector<std::string> words;
      for (const cl_version each : spirv_versions())
        words.push_back(fmt::format("SPIR-V_1.{}", CL_VERSION_MINOR(each)));
      return words_answer(words);
    }
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return value_answer<cl_device_atomic_capabilities>(atomics);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return value_answer<cl_device_atomic_capabilities>(atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: return value_answer<cl_uint>((is.max_group_size + warp_size - 1) / warp_size);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      return value_answer<std::size_t>(std::min<std::size_t>(is.max_allocation_bytes, 64 << 20));
    default: return std::nullopt;
  }
}

Answer image_answer(const DeviceProperties& is, cl_uint name) {
  switch (name) {
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: return value_answer<cl_uint>(128);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: return value_answer<cl_uint>(64);
    case CL_DEVICE_MAX_SAMPLERS: return value_answer<cl_uint>(16);
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return value_answer<cl_uint>(1);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return value_answer<std::size_t>(most_image_side);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return value_answer<std::size_t>(most_volume_side);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return value_answer<std::size_t>(most_buffer_texels);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return value_answer<std::size_t>(most_image_layers);
    default: return language_answer(is, name);
  }
}

}  // namespace

Answer platform_answer(cl_uint name) {
  switch (name) {
    case CL_PLATFORM_PROFILE: return text_answer("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return text_answer(opencl_version);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return text_answer("simgpu");
    case CL_PLATFORM_EXTENSIONS: return words_answer(platform_extensions());
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return versions_answer(platform_extensions(), {first_version});
    case CL_PLATFORM_NUMERIC_VERSION: return value_answer<cl_version>(third_version);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return value_answer<cl_ulong>(0);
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
    case CL_DEVICE_HALF_FP_CONFIG: return value_answer<cl_device_fp_config>(ieee);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return value_answer<std::size_t>(1);
    case CL_DEVICE_SVM_CAPABILITIES:
      return value_answer<cl_device_svm_capabilities>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                                      CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: return value_answer<cl_bitfield>(0);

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
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return value_answer<cl_uint>(1);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE: return value_answer<cl_uint>(0);
    default: return image_answer(is, name);
  }
}

}  // namespace simgpu::sim
