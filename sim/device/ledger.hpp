#pragma once

#include <simgpu/controls.hpp>
#include <simgpu/cost.hpp>

#include <deque>

#include "device/chart.hpp"

namespace simgpu::sim {

/// What a test can inspect. Its user locks it.
struct Ledger {
  void note(Command command) {
    constexpr std::size_t longest_trace = 1 << 16;
    cost.launches += command.kind == Command::Kind::launch ? 1 : 0;
    cost.allocations += command.kind == Command::Kind::allocate ? 1 : 0;
    if (trace.size() == longest_trace) trace.pop_front();
    trace.push_back(std::move(command));
  }

  void note_wait(const std::optional<Chart::Mark>& awaited) {
    ++cost.host_waits;
    chart.add_host_wait(awaited);
  }

  std::deque<Command> trace;
  Chart chart;
  Cost cost;
  std::size_t cost_takers = 0;  ///< While there are any, `cost` has the launches' traffic too.
  std::size_t bytes_in_use = 0, peak_bytes = 0, limit_bytes = SIZE_MAX;
};

}  // namespace simgpu::sim
