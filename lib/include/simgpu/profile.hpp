#pragma once

#include <simgpu/device.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::sim {

/// The device that the simulator stands for, and whose limits it enforces. Begin with a named one, and change any
/// member.
struct SIMGPU_API Profile : DeviceProperties {
  /// Whether the limits were read from such a device.
  bool measured = false;

  /// One of `names()`. Another is `Errc::not_found`.
  [[nodiscard]] static Profile named(std::string_view name);
  /// "default", "portable", "h100", "rx7900xtx" and "rx6800xt".
  [[nodiscard]] static std::vector<std::string> names();
  /// Reads what `simgpu devices --json` wrote. `device` picks one, such as "cuda:0"; the default is the first that is
  /// not the simulator.
  [[nodiscard]] static Profile load(const std::filesystem::path& file, std::string_view device = {});
  /// A name, a file, or a file and a device as "FILE#cuda:0".
  [[nodiscard]] static Profile find(std::string_view text);
};

}  // namespace simgpu::sim
