#pragma once

#include <simgpu/finding.hpp>

#include <span>
#include <vector>

namespace simgpu::compiler {

/// The user's lines that a stack of this process's calls came from, through inlined calls and innermost first. It is
/// empty without debug information. The caller keeps other threads out.
std::vector<SourceLocation> host_lines_of(std::span<const void* const> calls);

}  // namespace simgpu::compiler
