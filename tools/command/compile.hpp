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

}  // namespace simgpu::command
