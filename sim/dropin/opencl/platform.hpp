/// The one platform and its one device, which have no reference counts.
#pragma once

#include "dropin/opencl/object.hpp"
#include "queries/answers.hpp"

namespace simgpu::icd {

inline constexpr const char* vendor_name = "simgpu";
using sim::queue_properties;

cl_platform_id the_platform();
cl_device_id the_device();
inline const DeviceProperties& limits() { return simulation().device().properties(); }

// Each throws the specification's code.
void check_platform(cl_platform_id platform);
void check_device(cl_device_id device);
/// A list that may be left out.
void check_devices(cl_uint count, const cl_device_id* devices);
/// Passes if the device is of one of the types.
void check_device_type(cl_device_type types);

}  // namespace simgpu::icd
