#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

void device_ids(cl_platform_id platform, cl_device_type types, cl_uint room, cl_device_id* devices, cl_uint* count) {
  if (platform != nullptr) check_platform(platform);
  require(devices != nullptr ? room != 0 : count != nullptr, CL_INVALID_VALUE, "there is no room for the answer");
  if (count != nullptr) *count = 0;
  check_device_type(types);
  if (devices != nullptr) *devices = the_device();
  if (count != nullptr) *count = 1;
}

std::string device_extensions() {
  return fmt::format(
      "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
      "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
      "cl_khr_int64_extended_atomics cl_khr_icd{}",
      limits().has_doubles ? " cl_khr_fp64" : "");
}

void device_info(cl_device_id device, cl_device_info name, std::size_t room, void* target, std::size_t* length) {
  check_device(device);
  const Reply reply{room, target, length};
  const DeviceProperties& is = limits();
  constexpr cl_device_fp_config ieee =
      CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
  constexpr cl_uint widest_type = sizeof(cl_long16);
  switch (name) {
    case CL_DEVICE_TYPE: return reply.value<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM: return reply.value<cl_platform_id>(the_platform());
    // Under every profile the vendor is simgpu, so that no program counts on a vendor's lockstep.
    case CL_DEVICE_VENDOR: return reply.text(vendor_name);
    case CL_DEVICE_NAME: return reply.text(is.vendor == vendor_name ? is.name : "simgpu simulated GPU with a profile");
    case CL_DRIVER_VERSION: return reply.text(SIMGPU_VERSION);
    case CL_DEVICE_PROFILE: return reply.text("FULL_PROFILE");
    case CL_DEVICE_VERSION: return reply.text(opencl_version);
    case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 1.2 simgpu");
    case CL_DEVICE_EXTENSIONS: return reply.text(device_extensions());
    case CL_DEVICE_BUILT_IN_KERNELS: return reply.text("");

    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.value<cl_uint>(is.compute_units);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return reply.value<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.list<std::size_t>(is.max_group_shape);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.value<std::size_t>(is.max_group_size);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return reply.value<cl_uint>(1000);
    case CL_DEVICE_ADDRESS_BITS: return reply.value<cl_uint>(64);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return reply.value<std::size_t>(4096);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return reply.value<std::size_t>(1);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return reply.value<std::size_t>(1 << 20);
    case CL_DEVICE_EXECUTION_CAPABILITIES: return reply.value<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_PROPERTIES: return reply.value<cl_command_queue_properties>(queue_properties);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return reply.value<cl_device_fp_config>(ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return reply.value<cl_device_fp_config>(is.has_doubles ? ieee : 0);
    case CL_DEVICE_HALF_FP_CONFIG: return reply.value<cl_device_fp_config>(0);

    case CL_DEVICE_GLOBAL_MEM_SIZE: return reply.value<cl_ulong>(is.global_memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.value<cl_ulong>(is.max_allocation_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return reply.value<cl_ulong>(is.constant_memory_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return reply.value<cl_uint>(8);
    case CL_DEVICE_LOCAL_MEM_SIZE: return reply.value<cl_ulong>(is.local_memory_bytes);
    case CL_DEVICE_LOCAL_MEM_TYPE: return reply.value<cl_device_local_mem_type>(CL_LOCAL);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return reply.value<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return reply.value<cl_ulong>(1 << 20);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return reply.value<cl_uint>(8 * is.base_alignment);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return reply.value<cl_uint>(widest_type);

    case CL_DEVICE_PARENT_DEVICE: return reply.value<cl_device_id>(nullptr);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPE: return reply.value<cl_device_partition_property>(0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return reply.value<cl_device_affinity_domain>(0);

    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return reply.value<cl_uint>(is.has_doubles ? 1 : 0);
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
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return reply.value<cl_uint>(1);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS: return reply.value<cl_uint>(0);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return reply.value<std::size_t>(0);
    default: Reply::unknown(name);
  }
}

void create_sub_devices(cl_device_id device, const cl_device_partition_property* /*how*/, cl_uint /*room*/,
                        cl_device_id* /*devices*/, cl_uint* /*count*/) {
  check_device(device);
  refuse(CL_INVALID_VALUE, "the device cannot be partitioned");
}

void retain_device(cl_device_id device) { check_device(device); }
void release_device(cl_device_id device) { check_device(device); }

}  // namespace

cl_device_id the_device() {
  static Cell cell;
  return reinterpret_cast<cl_device_id>(&cell);
}

void check_device(cl_device_id device) {
  require(device == the_device(), CL_INVALID_DEVICE, "the device is not the simulator's");
}

void check_devices(cl_uint count, const cl_device_id* devices) {
  require((count == 0) == (devices == nullptr), CL_INVALID_VALUE, "the list of devices and its length disagree");
  for (cl_device_id device : std::span(devices, count)) check_device(device);
}

void check_device_type(cl_device_type types) {
  constexpr cl_device_type own = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
  constexpr cl_device_type known = own | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  if (types == 0 || (types != CL_DEVICE_TYPE_ALL && (types & ~known) != 0))
    refuse(CL_INVALID_DEVICE_TYPE, "{:#x} is no set of device types", types);
  require((types & own) != 0, CL_DEVICE_NOT_FOUND, "the simulator is a GPU");
}

void add_device_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clGetDeviceIDs, device_ids);
  SIMGPU_ENTRY(clGetDeviceInfo, device_info);
  SIMGPU_ENTRY(clCreateSubDevices, create_sub_devices);
  SIMGPU_ENTRY(clRetainDevice, retain_device);
  SIMGPU_ENTRY(clReleaseDevice, release_device);
}

}  // namespace simgpu::icd
