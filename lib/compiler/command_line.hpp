#pragma once

#include <simgpu/export.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace simgpu::compiler {

/// Splits as a shell would, but a backslash is special only before a quote or a space, so that the paths of Windows and
/// the escapes of C stay as they are. Throws `Errc::invalid_argument` if a quote is not closed.
SIMGPU_API std::vector<std::string> split_command_line(std::string_view text);

}  // namespace simgpu::compiler
