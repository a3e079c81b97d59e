#pragma once

#include <string_view>

#include "core/signature.hpp"

namespace simgpu::ptx {

/// The kernels and variables that a module declares. It gives their sizes, but not their types.
Interface read_interface(std::string_view ptx);

}  // namespace simgpu::ptx
