#pragma once

#include <simgpu/device.hpp>

#include <cstddef>
#include <mutex>

#include "runtime/address_space.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// What the parts of one simulated device share.
struct Machine {
  Machine(const Settings& chosen, DeviceProperties profile)
      : settings(chosen), properties(std::move(profile)), addresses(chosen.report.checks.any()) {}

  const Settings settings;
  const DeviceProperties properties;
  /// Guards all else, and is held while a command runs. It is recursive because a command that ends may free memory.
  std::recursive_mutex mutex;
  AddressSpace addresses;
  std::size_t bytes_in_use = 0;
};

}  // namespace simgpu::sim
