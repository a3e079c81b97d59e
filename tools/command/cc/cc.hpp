#pragma once

#include <string>
#include <vector>

namespace simgpu::command {

/// `simgpu cc`, with the words after those two. Returns the exit status.
int cc(const std::vector<std::string>& words);

}  // namespace simgpu::command
