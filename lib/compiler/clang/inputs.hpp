#pragma once

#include <chrono>
#include <span>
#include <string>

#include "core/source.hpp"
#include "module/module.hpp"

namespace simgpu::compiler {

/// Whether the header is simgpu's, Clang's, CCCL's or the system's. A finding in one is shown at the user's line that
/// led there.
SIMGPU_API bool is_library_header(const std::filesystem::path& path);
bool is_from_cub(const std::filesystem::path& path);

/// Fills in `inputs` from the headers that Clang read.
///
/// Returns false if one has changed since `start`, when the record may not be of what Clang saw, or if it cannot
/// tell which files the source has probed for.
bool record_inputs(Inputs& inputs, const Source& source, std::span<const std::string> headers,
                   std::filesystem::file_time_type start);

}  // namespace simgpu::compiler
