#include "simulator_flags.hpp"

#include "support/limits.hpp"

namespace simgpu::command {

std::vector<std::string> SimulatorFlags::rules() const {
  std::vector<std::string> all = suppress;
  for (const std::string& file : suppression_files) all.push_back(read_users_file(file, "the suppressions in "));
  return all;
}

}  // namespace simgpu::command
