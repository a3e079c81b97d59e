#pragma once

#include <simgpu/program.hpp>

#include <string>
#include <vector>

#include "core/source.hpp"

namespace simgpu::command {

/// The flags that `simgpu run` and `simgpu compile` share.
struct BuildFlags {
  std::string standard, architecture;
  std::vector<std::string> defines, include_paths;
  bool fast_math = false, no_contract = false;

  [[nodiscard]] BuildOptions options() const {
    BuildOptions build{
        .standard = standard, .fast_math = fast_math, .contract = !no_contract, .architecture = architecture};
    for (const std::string& define : defines) add_define(build, define);
    build.include_paths.assign(include_paths.begin(), include_paths.end());
    return build;
  }
};

}  // namespace simgpu::command
