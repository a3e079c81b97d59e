#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace simgpu::command {

/// Replaces the file with `parts` in one step, or throws `UsageError` and leaves it as it was.
void write_output(const std::filesystem::path& file, std::initializer_list<std::string_view> parts);

}  // namespace simgpu::command
