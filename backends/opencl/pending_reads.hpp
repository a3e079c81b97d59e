#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <span>

#include "opencl/loader.hpp"

namespace simgpu::opencl {

/// A device's queued reads. A driver may take a write's bytes when the write is queued, before an earlier read has put
/// them there.
class PendingReads {
 public:
  void add(std::span<const std::byte> target, std::shared_ptr<_cl_event> event);
  /// Blocks until no read will change these bytes.
  void settle(std::span<const std::byte> source);

 private:
  struct Read {
    std::span<const std::byte> target;
    std::shared_ptr<_cl_event> event;
  };

  std::mutex mutex_;
  std::deque<Read> reads_;
};

}  // namespace simgpu::opencl
