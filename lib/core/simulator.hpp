/// What `sim::Controls` needs of the simulated device, beyond any backend's interface.
#pragma once

#include <simgpu/controls.hpp>
#include <simgpu/cost.hpp>

#include <optional>

#include "core/backend.hpp"

namespace simgpu::backend {

struct Simulator : Device {
  /// The calls that can be made to fail. The last two count all of the others.
  enum class Call : std::uint8_t { allocation, transfer, build, launch, any, any_for_good };
  struct Figures {
    std::size_t memory_in_use = 0, peak_memory = 0;
    std::uint64_t injected_failures = 0;
    sim::Cost cost{};  ///< Since the device opened.
  };

  /// With no `id`, all that are alive.
  virtual std::vector<sim::BufferRecord> buffers(std::optional<std::uint64_t> id) = 0;
  virtual Figures figures() = 0;
  virtual void reset_peak_memory() = 0;
  virtual std::vector<sim::Command> trace() = 0;
  virtual void clear_trace() = 0;
  virtual void inject(Call call, sim::Failure when) = 0;
  virtual void limit_memory(std::size_t bytes) = 0;
  virtual void check_leaks() = 0;
  /// Until the result is dropped, the cost has the traffic of the launches that run.
  [[nodiscard]] virtual std::shared_ptr<void> count_traffic() = 0;
};

/// Whether this thread is inside `sim::findings_of`, so that what its waits throw is no failure.
bool expects_findings();

}  // namespace simgpu::backend
