#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build_flags.hpp"
#include "simulator_flags.hpp"

namespace simgpu::command {

/// The command line of `simgpu run`, as it was typed.
struct RunOptions : SimulatorFlags {
  std::string file, kernel;
  BuildFlags build;
  std::vector<std::string> arguments;
  std::optional<std::string> global, local, offset, grid, block, backend, compare, save;
  std::string shared = "0", repeat = "1", seeds = "1", ulp = "0";
  bool json = false;
};

/// Returns the exit status: 1 with findings or differences, else 0.
int run(const RunOptions& options);

}  // namespace simgpu::command
