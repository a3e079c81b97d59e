#pragma once

#include <map>
#include <string>

#include "core/source.hpp"

namespace simgpu::cuda {

/// A program that the driver can load.
struct Code {
  Interface interface;
  std::string image;  ///< PTX or machine code.
  /// Where the image spells one of the interface's symbols in its own way.
  std::map<std::string, std::string> renamed{};
};

/// Takes a module's PTX if the GPU can run it, and otherwise compiles: CUDA C++ with NVRTC, and with Clang what NVRTC
/// cannot take; OpenCL C with Clang. `architecture` is the GPU's, such as 90.
Code build_code(const Source& source, unsigned architecture);

}  // namespace simgpu::cuda
