#pragma once

#include <optional>
#include <string>
#include <vector>

namespace simgpu::command {

/// The command line of `simgpu run`, as it was typed.
struct RunOptions {
  std::string file, kernel, standard;
  std::vector<std::string> defines, include_paths, arguments;
  std::optional<std::string> global, local, offset, grid, block, backend, checks, seed, max_steps, save;
  std::string shared = "0", repeat = "1";
  bool fast_math = false, no_contract = false, json = false;
};

/// Returns the exit status: 1 with findings, else 0.
int run(const RunOptions& options);

}  // namespace simgpu::command
