/// Keeps an installed CUDA Toolkit's headers from a compilation, where they would mix with simgpu's.
#pragma once

#include <simgpu/export.hpp>

#include <filesystem>
#include <span>
#include <string>

namespace simgpu::compiler {

/// Whether the folder has the toolkit's headers.
SIMGPU_API bool is_toolkit(const std::filesystem::path& folder);

/// A file for Clang's `-ivfsoverlay`, in which the toolkit's headers in the default folders and in `folders` are
/// absent.
SIMGPU_API std::string overlay_without_toolkit(std::span<const std::filesystem::path> folders = {});

}  // namespace simgpu::compiler
