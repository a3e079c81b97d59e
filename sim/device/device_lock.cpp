#include "device/device_lock.hpp"

#include <thread>

namespace simgpu::sim {

void DeviceLock::hand_over() {
  unlock();
  std::this_thread::yield();
  while (waiters_ != 0 && depth_ == 0) std::this_thread::yield();
}

bool DeviceLock::lock_unless(const std::function<bool()>& gives_up) {
  ++waiters_;
  bool has_locked = false;
  for (auto seen = changes_.load(); !gives_up(); seen = changes_) {
    has_locked = try_lock();
    if (has_locked) break;
    changes_.wait(seen);
  }
  --waiters_;
  return has_locked;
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
    : lock_(lock), is_outermost_(is_needed && !lock.awaits_host_.exchange(true)) {
  if (is_outermost_) lock.wake_waiters();
}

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
