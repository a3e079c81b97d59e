#pragma once

#include "module/workspace.hpp"
#include "report/measures.hpp"
#include "simulator_flags.hpp"

namespace simgpu::command {

/// Has the devices that open from now on, in this process and its children, measure what the flags ask for.
class Measuring {
 public:
  /// Throws `UsageError`.
  explicit Measuring(const SimulatorFlags& flags);

  [[nodiscard]] bool is_on() const { return workspace_.has_value(); }
  /// What they have measured so far. Devices that open later measure nothing.
  [[nodiscard]] report::Measures collect() const;

 private:
  bool covers_, counts_;
  std::optional<Workspace> workspace_;
};

}  // namespace simgpu::command
