#pragma once

#include <simgpu/device.hpp>

#include <atomic>
#include <cstddef>
#include <mutex>

#include "device/graveyard.hpp"
#include "device/injector.hpp"
#include "device/kept_findings.hpp"
#include "device/ledger.hpp"
#include "host/own_work.hpp"
#include "memory/address_space.hpp"
#include "memory/heap.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// Whoever holds it does simgpu's `OwnWork`. It is recursive because a command that ends may free memory.
class DeviceLock {
 public:
  void lock() {
    OwnWork::begin();
    mutex_.lock();
  }
  bool try_lock() {
    if (!mutex_.try_lock()) return false;
    OwnWork::begin();
    return true;
  }
  void unlock() {
    mutex_.unlock();
    OwnWork::end();
  }

  /// Whether its holder waits for something that another thread of the program's may do.
  std::atomic<bool> awaits_host = false;

 private:
  std::recursive_mutex mutex_;
};

/// Sets the lock's `awaits_host` for its own life, if that `is_needed`.
class HostWait {
 public:
  HostWait(DeviceLock& lock, bool is_needed) : lock_(lock), before_(lock.awaits_host) {
    lock.awaits_host = before_ || is_needed;
  }
  HostWait(const HostWait&) = delete;
  HostWait& operator=(const HostWait&) = delete;
  ~HostWait() { lock_.awaits_host = before_; }

 private:
  DeviceLock& lock_;
  bool before_;
};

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
