#pragma once

#include <string_view>

#include "opencl/loader.hpp"

namespace simgpu::opencl {

/// The first device, GPUs before others, that has the number, the type or the words in `which`.
cl_device_id select_device(std::string_view which);

}  // namespace simgpu::opencl
