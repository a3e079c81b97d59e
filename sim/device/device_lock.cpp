#include "device/device_lock.hpp"

#include <chrono>
#include <thread>

namespace simgpu::sim {

bool DeviceLock::lock_unless_awaited() {
  while (!try_lock()) {
    if (awaits_host_) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  return true;
}

void DeviceLock::run_or_defer(std::function<void()> work) {
  while (!lock_unless_awaited()) {
    const std::scoped_lock lock(deferring_);
    if (awaits_host_) return deferred_.push_back(std::move(work));
  }
  const std::scoped_lock lock(std::adopt_lock, *this);
  work();
}

HostWait::HostWait(DeviceLock& lock, bool is_needed)
    : lock_(lock), is_outermost_(is_needed && !lock.awaits_host_.exchange(true)) {}

HostWait::~HostWait() {
  if (!is_outermost_) return;
  std::vector<std::function<void()>> deferred;
  {
    const std::scoped_lock lock(lock_.deferring_);
    lock_.awaits_host_ = false;
    deferred.swap(lock_.deferred_);
  }
  for (const auto& work : deferred) work();
}

}  // namespace simgpu::sim
