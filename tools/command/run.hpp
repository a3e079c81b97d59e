#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build_flags.hpp"

namespace simgpu::command {

/// The command line of `simgpu run`, as it was typed.
struct RunOptions {
  std::string file, kernel;
  BuildFlags build;
  std::vector<std::string> arguments, suppress, suppression_files;
  std::optional<std::string> profile, global, local, offset, grid, block, backend, compare, checks, seed, max_steps,
      save;
  std::string shared = "0", repeat = "1", seeds = "1", ulp = "0";
  bool json = false;
};

/// Returns the exit status: 1 with findings or differences, else 0.
int run(const RunOptions& options);

}  // namespace simgpu::command
