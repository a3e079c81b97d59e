#pragma once

#include <filesystem>
#include <string_view>

namespace simgpu::command {

/// One of the drop-in libraries, in the build folder or the installation that the command runs from. Throws
/// `UsageError`.
std::filesystem::path find_dropin(std::string_view name);

/// The folder with `cuda_runtime.h`.
std::filesystem::path find_cuda_headers();

}  // namespace simgpu::command
