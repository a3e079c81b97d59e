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

void device_info(cl_device_id device, cl_device_info name, std::size_t room, void* target, std::size_t* length) {
  check_device(device);
  const Reply reply{room, target, length};
  const DeviceProperties& is = limits();
  switch (name) {
    case CL_DEVICE_PLATFORM: return reply.value<cl_platform_id>(the_platform());
    // Under every profile the vendor is simgpu, so that no program counts on a vendor's lockstep.
    case CL_DEVICE_VENDOR: return reply.text(vendor_name);
    case CL_DEVICE_NAME: return reply.text(is.vendor == vendor_name ? is.name : "simgpu simulated GPU with a profile");
    default: return reply.give(sim::device_answer(is, name), name);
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
