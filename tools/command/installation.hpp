#pragma once

#include <filesystem>
#include <string_view>

namespace simgpu::command {

/// One of the drop-in libraries, in the build folder or the installation that the command runs from. Throws
/// `UsageError`.
std::filesystem::path find_dropin(std::string_view name);

}  // namespace simgpu::command
