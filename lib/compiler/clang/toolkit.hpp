/// Keeps an installed CUDA Toolkit's headers from a compilation, where they would mix with simgpu's.
#pragma once

#include <simgpu/export.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace simgpu::compiler {

/// Whether the folder has the toolkit's headers.
SIMGPU_API bool is_toolkit(const std::filesystem::path& folder);

/// The toolkit's files and folders among the system's headers, and in `folders`.
SIMGPU_API std::vector<std::filesystem::path> toolkit_headers(std::span<const std::filesystem::path> folders = {});

/// A file for Clang's `-ivfsoverlay`, in which those are absent.
SIMGPU_API std::string overlay_without_toolkit(std::span<const std::filesystem::path> folders = {});

}  // namespace simgpu::compiler
