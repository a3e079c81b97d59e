/// The option strings of building, compiling and linking. A bad one is `Errc::invalid_argument`.
#pragma once

#include <simgpu/program.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace simgpu::icd {

struct CompilerOptions {
  BuildOptions build{};
  std::vector<std::string> clang_flags{};
  bool keeps_argument_info = false;
};

CompilerOptions parse_compiler_options(std::string_view text);

/// Checks them all, and tells whether they ask for a library.
bool parse_linker_options(std::string_view text);

}  // namespace simgpu::icd
