#include "simulator_flags.hpp"

#include <cstdlib>

#include "support/environment.hpp"
#include "support/limits.hpp"
#include "usage_error.hpp"
#include "words.hpp"

namespace simgpu::command {

void apply(const VariableFlag& flag, const std::string& value) {
  const std::uint64_t number = parse_count(flag.names, value);
  if (number == 0) throw UsageError(std::string(flag.names) + " must be at least 1");
  ::setenv(flag.variable, std::to_string(number).c_str(), 1);
}

std::string SimulatorFlags::all_checks() const {
  const std::string added = std::string(data_races || uniform_writes ? ",race" : "") +
                            (uninitialized ? ",uninit" : "") + (uniform_writes ? ",uniform-writes" : "");
  const std::string list = checks.value_or(environment("SIMGPU_CHECKS").value_or("all"));
  return (list == "none" && !added.empty() ? "bounds" : list) + added;
}

std::vector<std::string> SimulatorFlags::rules() const {
  std::vector<std::string> all = suppress;
  for (const std::string& file : suppression_files) all.push_back(read_users_file(file, "the suppressions in "));
  return all;
}

}  // namespace simgpu::command
