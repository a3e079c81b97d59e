#pragma once

#include "simulator_flags.hpp"

namespace simgpu::command {

/// The command line of `simgpu check`, as it was typed.
struct CheckOptions : SimulatorFlags {
  std::vector<std::string> command;
  std::optional<std::string> log;
  std::string max_errors = "1000";
  bool check_api = false, allow_none = false;
};

/// Returns the exit status.
int check(const CheckOptions& options);

}  // namespace simgpu::command
