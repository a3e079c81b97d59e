#pragma once

#include <simgpu/device.hpp>

#include <cstddef>
#include <mutex>

#include "device/injector.hpp"
#include "device/ledger.hpp"
#include "memory/address_space.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// What the parts of one simulated device share.
struct Machine {
  Machine(const Settings& chosen, DeviceProperties profile)
      : settings(chosen),
        properties(std::move(profile)),
        addresses(chosen.report.checks.any(), properties.base_alignment) {}

  const Settings settings;
  const DeviceProperties properties;
  /// Guards all else, and is held while a command runs. It is recursive because a command that ends may free memory.
  std::recursive_mutex mutex;
  AddressSpace addresses;
  Ledger ledger;
  Injector injector;
  std::vector<std::shared_ptr<const MappedBytes>> mapped;
};

}  // namespace simgpu::sim
