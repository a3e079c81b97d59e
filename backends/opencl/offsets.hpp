/// A view may begin at any element, which a sub-buffer cannot. So a second build of its kernel takes one more parameter
/// for each buffer, an offset in bytes, and adds it.
#pragma once

#include "core/source.hpp"

namespace simgpu::opencl {

bool takes_buffer(const Parameter& parameter);

struct OffsetKernel {
  Source source;
  std::string symbol;
};

/// A new kernel that calls the old one. OpenCL leaves open what becomes of `local` variables in a kernel that is
/// called, and PoCL shares them among all groups.
OffsetKernel wrap_with_offsets(Source source, const Signature& kernel);

/// The kernel itself, edited wherever the text defines it by name.
OffsetKernel edit_with_offsets(Source source, const Signature& kernel);

}  // namespace simgpu::opencl
