#pragma once

#include <simgpu/finding.hpp>

#include <vector>

namespace simgpu::compiler {

/// The user's lines that an instruction of this process came from, through inlined calls and innermost first. It is
/// empty without debug information. The caller keeps other threads out.
std::vector<SourceLocation> host_lines_at(const void* code);

}  // namespace simgpu::compiler
