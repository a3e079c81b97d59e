/// The settings of the simulated device.
#pragma once

#include <simgpu/simgpu.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace simgpu::sim {

/// A setting that is left out comes from its environment variable, and failing that has its default.
struct Options {
  /// Picks the order of groups, work-items and queues. The default, 0, runs groups and work-items in ascending order.
  /// `SIMGPU_SEED`.
  std::optional<std::uint64_t> seed{};
  /// "all" (the default), a comma-separated list of checks, or "none", in which a defective kernel can crash or hang
  /// the process. `SIMGPU_CHECKS`.
  std::optional<std::string> checks{};
  /// How many steps (roughly, instructions) a launch may take without any work-item finishing before that is a `hang`.
  /// `SIMGPU_MAX_STEPS`.
  std::optional<std::uint64_t> max_steps{};
};

/// Opens a new simulated device, which shares nothing with any other.
[[nodiscard]] SIMGPU_API Device open(const Options& options = {});

}  // namespace simgpu::sim
