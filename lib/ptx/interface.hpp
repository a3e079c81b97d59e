#pragma once

#include <string_view>

#include "core/signature.hpp"

namespace simgpu::cuda {

/// The kernels and variables that NVRTC's PTX declares. It gives their sizes, but not their types.
Interface read_ptx_interface(std::string_view ptx);

}  // namespace simgpu::cuda
