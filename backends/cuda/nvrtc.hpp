#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/source.hpp"

namespace simgpu::cuda {

struct NvrtcOutput {
  std::string ptx;
  std::string image;  ///< Machine code where it can be had, since an older driver refuses a newer NVRTC's PTX.
  std::string log;
  std::vector<std::string> symbols;  ///< Of each name expression.
};

/// `gpu` is the architecture that will run it.
/// Throws `Errc::unavailable`, `Errc::compile_failed`, or `Errc::not_found` for an expression that names nothing.
NvrtcOutput run_nvrtc(const Source& source, std::span<const std::string> expressions, unsigned gpu);

}  // namespace simgpu::cuda
