#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace simgpu::command {

/// Whether it is a link, a pipe or a device, which a new file must not replace.
bool is_written_through(const std::filesystem::path& file);

/// Replaces the file with `parts` in one step, or throws `UsageError` and leaves it as it was.
void write_output(const std::filesystem::path& file, std::initializer_list<std::string_view> parts);

}  // namespace simgpu::command
