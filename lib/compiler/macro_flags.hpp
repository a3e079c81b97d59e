#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/source.hpp"

namespace simgpu::compiler {

/// Takes `-D` or `-U`, by its letter, so that the last one of a name wins. Clang gets the options' defines before the
/// other flags, so a define that follows a `-U` of its name goes among those.
inline void add_macro_flag(BuildOptions& options, std::vector<std::string>& clang_flags, char letter,
                           const std::string& value) {
  if (letter == 'D' && std::ranges::count(clang_flags, "-U" + value.substr(0, value.find_first_of("=("))) == 0) {
    add_define(options, value);
  } else {
    clang_flags.push_back(std::string{'-', letter} + value);
  }
}

}  // namespace simgpu::compiler
