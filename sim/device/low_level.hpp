/// What the drop-ins need of the simulated device, beyond core's interface.
#pragma once

#include <memory>

#include "checks/byte_ranges.hpp"
#include "core/cuda_runtime.hpp"
#include "core/simulator.hpp"
#include "module/host_watch.hpp"
#include "module/module.hpp"

namespace simgpu::sim {

class FlagWatch;
struct ForbiddenBytes;

struct LowLevel : backend::Simulator, backend::RuntimeSupport {
  /// The source with what depends on the device filled in, as `build` compiles it.
  [[nodiscard]] virtual Source adapt(Source source) const = 0;
  /// Writes new memory at once, outside every queue.
  virtual void initialize(const backend::Place& place, const std::byte* source, backend::Pitches pitches,
                          const backend::Box& box) = 0;
  /// Takes back `release`.
  virtual void revive(backend::Memory& memory) = 0;
  /// Queues work that the host does for the device, and that counts as a launch. `name` is such as "cublasSgemm".
  virtual void compute(backend::Queue& queue, const std::string& name,
                       std::function<void(backend::ComputeMemory&)> work) = 0;
  /// Runs what the queue has, and reads the bytes. That is no wait of the host's, so it orders nothing. Returns false
  /// if a kernel has had a finding that would have stopped a GPU.
  virtual bool peek(backend::Queue& queue, const backend::Place& place, std::span<std::byte> bytes) = 0;
  /// Runs the commands before the event, for a callback that `call_back` is then to run with the result. That is no
  /// wait of the host's. Returns null, and does nothing, if it could not be seen when the host learns of the callback.
  [[nodiscard]] virtual std::shared_ptr<FlagWatch> reach_for_callback(backend::Event& event) = 0;
  /// As `Mappings::open`.
  [[nodiscard]] virtual std::shared_ptr<void> mark_mapped(const backend::Place& place, const backend::Box& box,
                                                          const backend::HostPlace& host, bool writes) = 0;
  /// Until the result is dropped, the host's first touch of these bytes is a finding with those words.
  [[nodiscard]] virtual std::shared_ptr<void> forbid(ByteRanges bytes, ForbiddenBytes words) = 0;
};

/// Whole pages, so that they can be guarded.
SIMGPU_API std::shared_ptr<std::byte> allocate_for_mappings(std::size_t bytes);

/// Notes that the code between the two addresses tells of its accesses.
SIMGPU_API const HostWatch* watch_host_code(const void* begin, const void* end);

}  // namespace simgpu::sim
