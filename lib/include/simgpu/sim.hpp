/// The simulated device: its settings, and what tests do with it.
#pragma once

#include <simgpu/controls.hpp>
#include <simgpu/cost.hpp>
#include <simgpu/profile.hpp>
#include <simgpu/simgpu.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace simgpu::sim {

/// A setting that is left out comes from its environment variable, and failing that has its default.
struct Options {
  /// Picks the order of groups, work-items and queues. The default, 0, runs groups and work-items in ascending order.
  /// `SIMGPU_SEED`.
  std::optional<std::uint64_t> seed{};
  /// The device to stand for. `SIMGPU_PROFILE` has what `Profile::find` takes.
  std::optional<Profile> profile{};
  /// A comma-separated list of "bounds", "uninit", "race" and "sync", which together are "all" (the default), and
  /// "non-finite". "leak" counts only for whole programs. A name after a minus is taken out. With "none", a defective
  /// kernel can crash or hang the process. `SIMGPU_CHECKS`.
  std::optional<std::string> checks{};
  /// How many steps (roughly, instructions) a launch may take without any work-item finishing before that is a `hang`.
  /// `SIMGPU_MAX_STEPS`.
  std::optional<std::uint64_t> max_steps{};
  /// Rules for findings to hide, such as "kind=data-race,kernel=blur*,file=blur.cl,line=12". Those of
  /// `SIMGPU_SUPPRESS` count too.
  std::vector<std::string> suppress{};
  /// How many threads a launch may use, which changes no result. The default is one for each core. `SIMGPU_THREADS`.
  std::optional<std::uint64_t> threads{};
  /// Compiles kernels unoptimised, so that gdb can step them by source line. `SIMGPU_DEBUG=1`.
  std::optional<bool> debug{};
  /// Prints a launch's first finding and raises SIGTRAP where it happens, for a debugger to stop at.
  /// `SIMGPU_BREAK_ON_FINDING=1`.
  std::optional<bool> break_on_finding{};
};

/// Opens a new simulated device, which shares nothing with any other.
[[nodiscard]] SIMGPU_API Device open(const Options& options = {});

/// Calls `work`, if there is any, waits for the device, and returns the findings that either throws.
[[nodiscard]] SIMGPU_API std::vector<Finding> findings_of(const Device& device, const std::function<void()>& work = {});

/// Calls `body` with a fresh device once for each allocation, transfer, build and launch that it makes, with that one
/// failing, and then with none failing. Returns the number of such points.
///
/// The body may handle the failure or let an exception out. Findings, leaks and any other exception are thrown on.
SIMGPU_API std::uint64_t for_each_failure(const std::function<void(const Device&)>& body, const Options& options = {});

}  // namespace simgpu::sim
