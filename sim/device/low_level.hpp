/// What the drop-ins need of the simulated device, beyond core's interface.
#pragma once

#include <simgpu/finding.hpp>

#include <functional>
#include <memory>

#include "core/simulator.hpp"
#include "module/host_watch.hpp"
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
  /// For pages that the caller has just mapped, if uninitialised values are checked.
  virtual void poison(std::byte* pages, std::size_t bytes) const = 0;
  /// Has the host's accesses to such memory checked against this device's commands.
  virtual void watch_host() = 0;
  /// Holds the recursion of later launches to what a GPU has room for in so many bytes.
  virtual void limit_stack(std::size_t bytes) = 0;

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
  /// As `Mappings::open`.
  [[nodiscard]] virtual std::shared_ptr<void> mark_mapped(const backend::Place& place, std::size_t bytes,
                                                          const backend::HostPlace& host, bool writes) = 0;

  /// Findings are sent out as they are made, and under the default seed the commands of all queues run in the order in
  /// which they were queued. The device must never close.
  virtual void serve_drop_in() = 0;
  /// Queues a command that calls the function on a thread of its own. It must not use the device.
  virtual void call_on_host(backend::Queue& queue, std::function<void()> function) = 0;
  /// Queues a command that counts as a write and does none, and that holds the memory until then. `name` is such as
  /// "the freeing".
  virtual void claim(backend::Queue& queue, const backend::Place& place, const backend::Box& box, std::string name) = 0;
  /// Drops the transfers that nobody has waited for, whose memory may be gone, and then waits.
  virtual void drain() = 0;
};

/// Whole pages, so that they can be guarded.
SIMGPU_API std::shared_ptr<std::byte> allocate_for_mappings(std::size_t bytes);

/// Notes that the code between the two addresses tells of its accesses.
SIMGPU_API const HostWatch* watch_host_code(const void* begin, const void* end);

}  // namespace simgpu::sim
