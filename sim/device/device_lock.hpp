#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "host/own_work.hpp"

namespace simgpu::sim {

/// Whoever holds it does simgpu's `OwnWork`. It is recursive because a command that ends may free memory.
class DeviceLock {
 public:
  void lock() {
    OwnWork::begin();
    if (!mutex_.try_lock()) {
      ++waiters_;
      mutex_.lock();
      --waiters_;
    }
    ++depth_;
  }
  bool try_lock() {
    if (!mutex_.try_lock()) return false;
    OwnWork::begin();
    ++depth_;
    return true;
  }
  void unlock() {
    const bool is_last = --depth_ == 0;
    mutex_.unlock();
    if (is_last && waiters_ != 0) wake_waiters();
    OwnWork::end();
  }
  /// Unlocks it, and lets any thread that is waiting have it first.
  void hand_over();

  /// Returns false, without the lock, once `gives_up` holds. Whoever makes that so calls `wake_waiters`.
  [[nodiscard]] bool lock_unless(const std::function<bool()>& gives_up);
  void wake_waiters() {
    ++changes_;
    changes_.notify_all();
  }
  /// For a thread that the holder may be waiting for. Returns false, without the lock, if the holder is in a
  /// `HostWait`.
  [[nodiscard]] bool lock_unless_awaited() {
    return try_lock() || lock_unless([&] { return awaits_host_.load(); });
  }
  /// Runs `work` under the lock, or else leaves it for the holder to run when its `HostWait` ends.
  void run_or_defer(std::function<void()> work);

 private:
  friend class HostWait;

  std::recursive_mutex mutex_;
  std::atomic<std::uint32_t> depth_ = 0, waiters_ = 0, changes_ = 0;
  std::atomic<bool> awaits_host_ = false;
  std::mutex deferring_;  // guards the next, and the end of a wait
  std::vector<std::function<void()>> deferred_;
};

/// Says for its own life, if that `is_needed`, that the lock's holder waits for something that another thread of the
/// program's may do.
class HostWait {
 public:
  HostWait(DeviceLock& lock, bool is_needed);
  HostWait(const HostWait&) = delete;
  HostWait& operator=(const HostWait&) = delete;
  ~HostWait();

 private:
  DeviceLock& lock_;
  bool is_outermost_;
};

}  // namespace simgpu::sim
