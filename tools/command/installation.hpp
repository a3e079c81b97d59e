#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace simgpu::command {

/// One of the drop-in libraries, in the build folder or the installation that the command runs from. Throws
/// `UsageError`.
std::filesystem::path find_dropin(std::string_view name);

/// The folder with `cuda_runtime.h`.
std::filesystem::path find_cuda_headers();

/// The folder with `simgpu/simgpu.hpp`.
std::filesystem::path find_library_headers();
/// The folder that pip is to install CCCL into, and the one with `thrust` after that. Neither need exist.
std::filesystem::path find_cccl_package();
std::filesystem::path find_cccl();
/// Nothing in a static build, whose CUDA runtime has the library in it.
std::optional<std::filesystem::path> find_shared_library();

/// The folder of what `simgpu check` puts in the place of NVIDIA's libraries and tools.
std::filesystem::path find_stand_ins();

}  // namespace simgpu::command
