#pragma once

#include <simgpu/controls.hpp>

#include <deque>

namespace simgpu::sim {

/// What a test can inspect. Its user locks it.
struct Ledger {
  void note(Command command) {
    constexpr std::size_t longest_trace = 1 << 16;
    if (trace.size() == longest_trace) trace.pop_front();
    trace.push_back(std::move(command));
  }

  std::deque<Command> trace;
  std::size_t bytes_in_use = 0, peak_bytes = 0, limit_bytes = SIZE_MAX;
};

}  // namespace simgpu::sim
