/// Where the library meets the CUDA runtime of a program that `simgpu cc` has built. The two share one device.
#pragma once

#include <simgpu/finding.hpp>
#include <simgpu/function.hpp>

#include <functional>
#include <map>

#include "core/state.hpp"

namespace simgpu {
struct Module;
}  // namespace simgpu

namespace simgpu::backend {

/// The device's memory, for a math library's work. The host's side of each box has no gaps.
struct ComputeMemory {
  virtual ~ComputeMemory() = default;
  /// `name` is the operand's, for the finding if its bytes have no value.
  virtual void read(std::byte* target, const Place& source, const Box& box, std::string_view name) = 0;
  virtual void write(const Place& target, const std::byte* source, const Box& box) = 0;
  /// Reports a finding on the line of the call.
  virtual void report(Finding finding) = 0;
};

/// What the runtime needs of a device, beyond core's interface. The simulator and the CUDA backend have it.
struct RuntimeSupport {
  /// Memory that the device knows, whoever allocated it.
  struct Known {
    std::shared_ptr<Memory> memory;  ///< Null if it has been freed.
    std::uintptr_t address = 0;
    std::size_t size = 0;
    std::uint64_t id = 0;
    std::string label{};
  };

  virtual ~RuntimeSupport() = default;

  virtual std::shared_ptr<Program> load(Module&& module) = 0;
  /// The same, for kernels that may be given the host's memory. The variables in `on_host` live there, by symbol.
  virtual std::shared_ptr<Program> load_sharing(Module&& module, std::map<std::string, std::byte*> on_host) = 0;
  /// Memory that is the host's array at `request.host`, and has that address. It always counts as initialised.
  virtual std::shared_ptr<Memory> share(const MemoryRequest& request) = 0;
  /// Pinned or managed memory. Null if the caller is to map pages and `share` them.
  virtual std::shared_ptr<Memory> allocate_shared(const MemoryRequest& request, bool is_managed) = 0;
  [[nodiscard]] virtual std::size_t free_bytes() = 0;
  /// Holds the recursion of later launches to what a GPU has room for in so many bytes.
  virtual void limit_stack(std::size_t bytes) = 0;
  /// The size of the heap that kernels allocate from.
  virtual void limit_heap(std::size_t bytes) = 0;
  /// Queues a command that calls the function on a thread of its own. It must not use the device.
  virtual void call_on_host(Queue& queue, std::function<void()> function) = 0;
  /// The runtime's code for the crash after which a GPU is lost.
  virtual int crash_code() { return 0; }

  // The device's registry of allocations is the only one. The simulator's `AddressSpace` describes these three.
  virtual void annotate(std::uintptr_t address, std::size_t size, std::shared_ptr<void> data, std::size_t margin) = 0;
  virtual std::shared_ptr<void> annotation_near(std::uintptr_t address) = 0;
  virtual std::shared_ptr<void> annotation_in(std::uintptr_t address, std::size_t size) = 0;
  /// Of every allocation that has not been freed, or at least of those with annotations.
  virtual std::vector<std::uintptr_t> living_addresses() = 0;
  /// The library's buffer that the address is in.
  virtual std::optional<Known> buffer_near(std::uintptr_t address) = 0;

  // The rest is for checking, of which a GPU does none.
  [[nodiscard]] virtual bool is_checked() const { return false; }
  /// Whether the checks have `leak`.
  [[nodiscard]] virtual bool wants_leaks() const { return false; }
  /// One for each line whose blocks of the heap no kernel has freed.
  virtual std::vector<Finding> heap_leaks() { return {}; }
  virtual void clear_heap() {}
  /// Gives a finding of the caller's own the seed. Returns false if its check is off or a suppression hides it.
  [[nodiscard]] virtual bool admit(Finding& /*finding*/) const { return false; }
  /// Has the host's accesses to shared memory checked against this device's commands.
  virtual void watch_host() {}
  /// Findings are sent out as they are made, and under the default seed the commands of all queues run in the order in
  /// which they were queued. The device must never close.
  virtual void serve_drop_in() {}
  /// From now on a test may take findings, so they are sent out only once a wait has shown that none does.
  virtual void serve_library_too() {}
  /// Queues a command that counts as a write and does none, and that holds the memory until then. `name` is such as
  /// "the freeing".
  virtual void claim(Queue& /*queue*/, const Place& /*place*/, const Box& /*box*/, const std::string& /*name*/) {}
  /// For memory that is freed and allocated again at one address. From this point in the queue on, it is new memory
  /// with no values, or else a kernel's access to it is a finding.
  virtual void set_allocated(Queue& /*queue*/, const std::shared_ptr<Memory>& /*memory*/, bool /*is_allocated*/) {}
  /// Drops the transfers that nobody has waited for, whose memory may be gone, and then waits.
  virtual void drain() {}
};

/// What the library needs of the runtime. Each call throws `Error`.
struct CudaRuntime {
  /// A `__global__` function, in the code that is linked with it.
  struct Registration {
    const void* image;
    std::string symbol;
    std::function<std::shared_ptr<Program>(RuntimeSupport&)> load;
  };

  virtual ~CudaRuntime() = default;

  /// The runtime's own device, if it is the one of that name.
  virtual std::optional<simgpu::Device> share_device(std::string_view name) = 0;
  /// For another device. Nothing, if the pointer is to no such function.
  virtual std::optional<Registration> registration_of(const void* function) = 0;

  // These are for its own device.
  virtual detail::KernelState kernel(const void* function) = 0;
  /// A blocking stream, whose `native()` is its handle.
  virtual std::shared_ptr<Queue> make_queue(std::uint64_t id) = 0;
  virtual std::shared_ptr<Queue> adopt_queue(std::uintptr_t stream) = 0;
  /// A `cudaEvent_t`, for as long as the pointer to it is held.
  virtual std::shared_ptr<void> event_handle(std::shared_ptr<Event> event) = 0;
  virtual Place adopt_memory(std::uintptr_t address, std::size_t bytes) = 0;
};

/// Null unless the program has the runtime, which sets this as it is loaded.
SIMGPU_API CudaRuntime*& cuda_runtime();
/// What `Device::open()` opens.
SIMGPU_API std::string default_device_name();
/// Opens a device that the runtime has no part in.
SIMGPU_API simgpu::Device open_apart(std::string_view name);

}  // namespace simgpu::backend
