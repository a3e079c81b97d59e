#pragma once

#include <cstdint>

#include "checks/report.hpp"
#include "checks/target.hpp"
#include "core/wording.hpp"

namespace simgpu::sim {

/// What a check asks of the running launch, to describe a finding.
class Scene {
 public:
  /// What lies around `address`.
  [[nodiscard]] virtual Target target_at(std::uint64_t address) const = 0;
  /// By the group's index in the grid and the work-item's in the group.
  [[nodiscard]] virtual WorkItem work_item(std::uint64_t group, std::uint32_t item) const = 0;

 protected:
  ~Scene() = default;
};

}  // namespace simgpu::sim
