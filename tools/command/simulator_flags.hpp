#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "verdict.hpp"

namespace simgpu::command {

/// A flag that stands for one of the simulator's variables. It has no `value` if it is a switch.
struct VariableFlag {
  const char *names, *value, *variable, *help;
};

inline constexpr std::array variable_flags{
    VariableFlag{"-q,--quick", nullptr, "SIMGPU_QUICK", "Runs only the first and the last group, without uninit"},
    VariableFlag{"--inst-counts", nullptr, "SIMGPU_INST_COUNTS", "Prints how often each kind of instruction ran"},
    VariableFlag{"--num-threads", "N", "SIMGPU_THREADS", "The host's threads that run a launch"},
    VariableFlag{"--max-wgsize", "N", "SIMGPU_MAX_WGSIZE", "Changes the profile's largest group"},
    VariableFlag{"--compute-units", "N", "SIMGPU_COMPUTE_UNITS", "Changes its number of compute units"},
    VariableFlag{"--global-mem-size", "BYTES", "SIMGPU_GLOBAL_MEM_SIZE", "Changes its global memory"},
    VariableFlag{"--local-mem-size", "BYTES", "SIMGPU_LOCAL_MEM_SIZE", "Changes its local memory"},
    VariableFlag{"--constant-mem-size", "BYTES", "SIMGPU_CONSTANT_MEM_SIZE", "Changes its constant memory"}};

/// The simulator's settings that `run` and `check` share, as they were typed.
struct SimulatorFlags {
  std::optional<std::string> seed, profile, checks, max_steps, build_options;
  std::vector<std::string> suppress, suppression_files;
  bool data_races = false, uninitialized = false, uniform_writes = false, counters = false;
  ReportFiles files;

  /// `checks`, or else the environment's, with those that other flags add.
  [[nodiscard]] std::string all_checks() const;
  /// The rules of `suppress`, and the texts of `suppression_files`.
  [[nodiscard]] std::vector<std::string> rules() const;
};

/// Sets the flag's variable, for this process and its children. Throws `UsageError`.
void apply(const VariableFlag& flag, const std::string& value);

}  // namespace simgpu::command
