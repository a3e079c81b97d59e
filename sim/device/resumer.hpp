/// Resumes a launch that has paused for the host, when the host sets a flag in code that does not tell of it.
///
/// While the tripwire holds, it sees the store, and the launch goes on before the host's next instruction. From the
/// wire's first lapse a thread polls the flags for the launch, as a GPU would. No clock has a part in either.
#pragma once

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "device/device_lock.hpp"
#include "host/flag_watch.hpp"

namespace simgpu::sim {

/// Its user holds the lock.
class Resumer {
 public:
  /// `advance` is called under the lock, and may destroy this.
  Resumer(DeviceLock& lock, std::function<void()> advance);
  Resumer(const Resumer&) = delete;
  Resumer& operator=(const Resumer&) = delete;
  ~Resumer();

  /// Notes what the flags are before the launch looks at them.
  void before_resuming();
  /// `flags` are those that it has just touched, or none if that is not known. `reached` is all of the host's memory in
  /// which it might answer, or none if the tripwire cannot serve. Both are addresses. One that `is_working`
  /// needs no change to go on.
  void after_pause(ByteRanges flags, ByteRanges reached, bool is_working);

 private:
  [[nodiscard]] std::vector<std::byte> read_flags() const;
  /// For each look of the polling thread.
  bool is_due();

  DeviceLock& lock_;
  std::function<void()> advance_;
  ByteRanges flags_;
  std::vector<std::byte> seen_;
  unsigned looks_left_ = 0;
  std::unique_ptr<FlagWatch> watch_;
  std::jthread poller_;
};

}  // namespace simgpu::sim
