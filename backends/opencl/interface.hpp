#pragma once

#include "core/source.hpp"
#include "opencl/loader.hpp"

namespace simgpu::opencl {

/// The kernels of a built program, in the source's order where that is known.
///
/// A module or simgpu's compiler knows every type. Without one, or where the vendor's compiler has seen another
/// kernel, the driver's report serves, which has no size for a struct or a typedef.
Interface interface_of(cl_program program, cl_device_id device, const Source& source);

}  // namespace simgpu::opencl
