/// What the drop-ins need of the simulated device, beyond core's interface.
#pragma once

#include <simgpu/finding.hpp>

#include <functional>
#include <memory>

#include "core/simulator.hpp"
#include "module/module.hpp"

namespace simgpu::sim {

struct LowLevel : backend::Simulator {
  /// The source with what depends on the device filled in, as `build` compiles it.
  [[nodiscard]] virtual Source adapt(Source source) const = 0;
  virtual std::shared_ptr<backend::Program> load(Module module) = 0;
  /// The same, for kernels that may be given the host's memory. The variables in `on_host` live there, by symbol.
  virtual std::shared_ptr<backend::Program> load_sharing(Module module, std::map<std::string, std::byte*> on_host) = 0;
  /// Memory that is the host's array at `request.host`, and has that address. It always counts as initialised.
  virtual std::shared_ptr<backend::Memory> share(const backend::MemoryRequest& request) = 0;

  // The device's registry of allocations is the only one. `AddressSpace` describes these three.
  virtual void annotate(std::uintptr_t address, std::shared_ptr<void> data, std::size_t margin) = 0;
  virtual std::shared_ptr<void> annotation_near(std::uintptr_t address) = 0;
  virtual std::shared_ptr<void> annotation_in(std::uintptr_t address, std::size_t size) = 0;
  /// Of every allocation that has not been freed.
  virtual std::vector<std::uintptr_t> living_addresses() = 0;

  /// Gives a finding of the caller's own the seed. Returns false if its check is off or a suppression hides it.
  [[nodiscard]] virtual bool admit(Finding& finding) const = 0;
  /// Whether any check is on.
  [[nodiscard]] virtual bool is_checked() const = 0;
  /// Whether the checks have `leak`.
  [[nodiscard]] virtual bool wants_leaks() const = 0;

  /// Writes new memory at once, outside every queue.
  virtual void initialize(const backend::Place& place, const std::byte* source, std::size_t bytes) = 0;
  /// For as long as the result is held, a command that is queued and conflicts with the host's use of these bytes has
  /// a `missing-wait`.
  [[nodiscard]] virtual std::shared_ptr<void> mark_mapped(const backend::Place& place, std::size_t bytes,
                                                          bool writes) = 0;

  /// Under the default seed, has the commands of all queues run in the order in which they were queued.
  virtual void keep_order() = 0;
  /// Queues a command that calls the function, which must not use the device.
  virtual void call_on_host(backend::Queue& queue, std::function<void()> function) = 0;
  /// Queues the freeing of the memory, which counts as a write to all of it and holds it until then.
  virtual void retire(backend::Queue& queue, std::shared_ptr<backend::Memory> memory) = 0;
  /// Runs all that is queued, which orders nothing. Throws what a wait would.
  virtual void flush() = 0;
  /// Drops the data of reads that nobody has waited for, whose targets may be gone, and then waits.
  virtual void drain() = 0;
};

}  // namespace simgpu::sim
