#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "module/workspace.hpp"

namespace simgpu::compiler {

/// Runs a compiler within the limits, and returns its exit status, which is negative if it crashed. It must write the
/// workspace's "output", and what it prints goes to its "log". `hint` says what to do if it does not start.
int execute(const std::vector<std::string>& words, const Workspace& workspace, std::string_view hint);

}  // namespace simgpu::compiler
