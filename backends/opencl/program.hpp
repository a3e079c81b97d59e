#pragma once

#include <memory>

#include "core/backend.hpp"
#include "opencl/loader.hpp"

namespace simgpu::opencl {

/// Builds with the vendor's compiler.
std::shared_ptr<backend::Program> build_program(cl_context context, cl_device_id device, const Source& source);

}  // namespace simgpu::opencl
