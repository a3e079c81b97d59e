#pragma once

#include <optional>
#include <string>
#include <vector>

namespace simgpu::command {

/// The simulator's settings that `run` and `check` share, as they were typed.
struct SimulatorFlags {
  std::optional<std::string> seed, profile, checks, max_steps;
  std::vector<std::string> suppress, suppression_files;

  /// The rules of `suppress`, and the texts of `suppression_files`.
  [[nodiscard]] std::vector<std::string> rules() const;
};

}  // namespace simgpu::command
