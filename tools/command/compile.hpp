#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build_flags.hpp"

namespace simgpu::command {

/// The command line of `simgpu compile`, as it was typed.
struct CompileOptions {
  std::string file, output;
  BuildFlags build;
  std::vector<std::string> kernels;
  std::optional<std::string> embed, depfile;
};

void compile(const CompileOptions& options);

/// Writes the modules that a build with no compiler needs for the algorithms.
void compile_algorithms(const std::string& output);

}  // namespace simgpu::command
