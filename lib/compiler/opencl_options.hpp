/// The option strings of OpenCL for building, compiling and linking. A bad one is `Errc::invalid_argument`.
#pragma once

#include <simgpu/program.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace simgpu::compiler {

struct CompilerOptions {
  BuildOptions build{};
  std::vector<std::string> clang_flags{};
  bool keeps_argument_info = false;
};

/// They are added to `earlier`.
SIMGPU_API CompilerOptions parse_compiler_options(std::string_view text, BuildOptions earlier = {});

/// Checks them all, and tells whether they ask for a library.
SIMGPU_API bool parse_linker_options(std::string_view text);

}  // namespace simgpu::compiler
