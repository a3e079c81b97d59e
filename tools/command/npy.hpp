/// NumPy's .npy files.
#pragma once

#include <filesystem>

#include "array.hpp"

namespace simgpu::command {

/// Reads versions 1 to 3, in either byte order and either element order. Throws `UsageError`.
Array read_npy(const std::filesystem::path& file);

/// Replaces the file in one step, or throws and leaves it as it was.
void write_npy(const std::filesystem::path& file, const Array& array);

}  // namespace simgpu::command
