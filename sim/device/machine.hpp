#pragma once

#include <simgpu/device.hpp>

#include <cstddef>
#include <mutex>

#include "device/device_lock.hpp"
#include "device/graveyard.hpp"
#include "device/injector.hpp"
#include "device/kept_findings.hpp"
#include "device/ledger.hpp"
#include "memory/address_space.hpp"
#include "memory/heap.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// What the parts of one simulated device share.
struct Machine {
  Machine(const Settings& chosen, DeviceProperties profile)
      : settings(chosen),
        properties(std::move(profile)),
        findings(settings, ledger.chart),
        addresses(chosen.report.checks.any(), properties.base_alignment) {}

  [[nodiscard]] bool reports(Finding::Kind kind) const {
    return addresses.checked() && settings.report.checks.reports(kind);
  }

  const Settings settings;
  const DeviceProperties properties;
  /// Guards all else, and is held while a command runs.
  DeviceLock mutex;
  Ledger ledger;
  KeptFindings findings;
  AddressSpace addresses;
  AllocationPool pool{addresses};
  Heap heap{pool};
  Injector injector;
  Graveyard graveyard;
  std::uint64_t wild_writes = 0;       ///< How many launches may have written any buffer.
  std::size_t stack_bytes = SIZE_MAX;  ///< That a GPU would give each thread for recursion.
};

}  // namespace simgpu::sim
