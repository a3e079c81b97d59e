#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace simgpu::sim {

/// Shows how far a slow launch has come, if standard error is a terminal.
class Progress {
 public:
  Progress(const std::string& kernel, std::uint64_t groups);

  void set_done(std::uint64_t groups) { done_.store(groups, std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> done_ = 0;
  std::jthread shower_;
};

}  // namespace simgpu::sim
