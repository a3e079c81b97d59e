#include "simulator_flags.hpp"

#include <fmt/format.h>

#include "array.hpp"
#include "core/files.hpp"

namespace simgpu::command {

std::vector<std::string> SimulatorFlags::rules() const {
  std::vector<std::string> all = suppress;
  for (const std::string& file : suppression_files) {
    auto text = read_file(file);
    if (!text) throw UsageError(fmt::format("cannot read the suppressions in {}: {}", file, last_system_error()));
    all.push_back(std::move(*text));
  }
  return all;
}

}  // namespace simgpu::command
