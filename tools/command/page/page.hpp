#pragma once

#include "../verdict.hpp"

namespace simgpu::command {

/// One HTML file, which has no script and loads nothing.
std::string page_of(const Verdict& verdict);

}  // namespace simgpu::command
