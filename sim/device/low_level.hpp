/// What the drop-ins need of the simulated device, beyond core's interface.
#pragma once

#include <simgpu/finding.hpp>

#include <memory>

#include "core/simulator.hpp"
#include "module/module.hpp"

namespace simgpu::sim {

struct LowLevel : backend::Simulator {
  /// The source with what depends on the device filled in, as `build` compiles it.
  [[nodiscard]] virtual Source adapt(Source source) const = 0;
  virtual std::shared_ptr<backend::Program> load(Module module) = 0;

  /// Gives a finding of the caller's own the seed. Returns false if its check is off or a suppression hides it.
  [[nodiscard]] virtual bool admit(Finding& finding) const = 0;
  /// Whether the checks have `leak`.
  [[nodiscard]] virtual bool wants_leaks() const = 0;

  /// Writes new memory at once, outside every queue.
  virtual void initialize(const backend::Place& place, const std::byte* source, std::size_t bytes) = 0;
  /// For as long as the result is held, a command that is queued and conflicts with the host's use of these bytes has
  /// a `missing-wait`.
  [[nodiscard]] virtual std::shared_ptr<void> mark_mapped(const backend::Place& place, std::size_t bytes,
                                                          bool writes) = 0;

  /// Runs all that is queued, which orders nothing. Throws what a wait would.
  virtual void flush() = 0;
  /// Drops the data of reads that nobody has waited for, whose targets may be gone, and then waits.
  virtual void drain() = 0;
};

}  // namespace simgpu::sim
