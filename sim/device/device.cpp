#include <simgpu/sim.hpp>

#include <pthread.h>
#include <cstdlib>
#include "compiler/compiler.hpp"
#include "device/low_level.hpp"
#include "device/memory.hpp"
#include "device/program.hpp"
#include "device/queue.hpp"
#include "device/settings.hpp"
#include "report/outbox.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

class SimulatedDevice : public LowLevel {
 public:
  SimulatedDevice(const Settings& settings, const Profile& profile) : machine_(settings, profile), timeline_(machine_) {
    report::Outbox::get();
    const std::scoped_lock lock(open_devices().mutex);
    if (machine_.addresses.checked()) open_devices().all.insert(this);
  }

  ~SimulatedDevice() override {
    leave_open_devices();
    const std::scoped_lock lock(machine_.mutex);
    close();
  }

  [[nodiscard]] Backend backend() const override { return Backend::sim; }
  [[nodiscard]] const DeviceProperties& properties() const override { return machine_.properties; }

  std::shared_ptr<backend::Memory> allocate(const backend::MemoryRequest& request) override {
    pass(Call::allocation, request.description());
    return Memory::make_buffer(machine_, request,
                               Allocation{.kind = Target::Kind::buffer,
                                          .buffer_id = request.id,
                                          .name = request.label,
                                          .flags = request.flags,
                                          .definedness = Definedness(false)});
  }

  std::shared_ptr<backend::Program> build(const Source& source) override {
    pass(Call::build, "building " + source.options.name);
    auto program = load(compiler::compile(adapt(source)));
    const std::scoped_lock lock(machine_.mutex);
    machine_.ledger.note({.kind = Command::Kind::build, .name = source.options.name});
    return program;
  }

  std::shared_ptr<backend::Queue> make_queue(std::uint64_t id) override {
    return sim::make_queue(machine_, timeline_, id);
  }

  void wait() override {
    const std::scoped_lock lock(machine_.mutex);
    timeline_.wait_for_all();
    machine_.ledger.note_wait({});
    machine_.injector.check_device();
    machine_.findings.raise();
  }

  std::vector<BufferRecord> buffers(std::optional<std::uint64_t> id) override {
    const std::scoped_lock lock(machine_.mutex);
    std::vector<BufferRecord> records;
    for (const Allocation* buffer : machine_.addresses.buffers()) {
      if (!id || buffer->buffer_id == id) records.push_back(Memory::of(*buffer->memory).record());
    }
    return records;
  }

  Figures figures() override {
    const std::scoped_lock lock(machine_.mutex);
    return {machine_.ledger.bytes_in_use, machine_.ledger.peak_bytes, machine_.injector.injected(),
            machine_.ledger.cost};
  }

  void reset_peak_memory() override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.ledger.peak_bytes = machine_.ledger.bytes_in_use;
  }

  std::vector<Command> trace() override {
    const std::scoped_lock lock(machine_.mutex);
    return {machine_.ledger.trace.begin(), machine_.ledger.trace.end()};
  }

  void clear_trace() override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.ledger.trace.clear();
  }

  void inject(Call call, Failure when) override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.injector.arm(call, when);
  }

  void limit_memory(std::size_t bytes) override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.ledger.limit_bytes = bytes;
  }

  // The targets of reads that nobody has waited for may be gone by now, so they get nothing.
  void check_leaks() override {
    const std::scoped_lock lock(machine_.mutex);
    timeline_.transfers.forget();
    timeline_.wait_for_all();
    for (const Allocation* allocation : machine_.addresses.buffers()) {
      const Target buffer = allocation->target();
      Finding leak{.kind = Finding::Kind::leak, .message = name_of(buffer) + " was never destroyed"};
      attach_target(leak, {buffer.base, 0}, buffer);
      if (!Memory::of(*allocation->memory).is_attachment()) machine_.findings.add(std::move(leak));
    }
    for (Finding& leak : machine_.heap.leaks()) machine_.findings.add(std::move(leak));
    machine_.findings.raise();
  }

  [[nodiscard]] std::shared_ptr<void> count_traffic() override {
    if (!machine_.addresses.checked()) fail(Errc::invalid_argument, "memory traffic is counted only with a check on");
    const std::scoped_lock lock(machine_.mutex);
    ++machine_.ledger.cost_takers;
    return {nullptr, [this](void*) {
              const std::scoped_lock again(machine_.mutex);
              --machine_.ledger.cost_takers;
            }};
  }

  [[nodiscard]] Source adapt(Source source) const override {
    source.has_doubles = machine_.properties.has_doubles;
    if (source.options.architecture.empty()) source.options.architecture = machine_.properties.architecture;
    if (machine_.addresses.checked()) source.options.defines["__SIMGPU_CHECKS__"] = "1";  // for <simgpu/kernel.h>
    return source;
  }

  std::shared_ptr<backend::Program> load(Module&& module) override {
    return std::make_shared<Program>(machine_, std::move(module));
  }

  std::shared_ptr<backend::Program> load_sharing(Module&& module, std::map<std::string, std::byte*> on_host) override {
    return std::make_shared<Program>(machine_, std::move(module), std::move(on_host));
  }

  std::shared_ptr<backend::Memory> share(const backend::MemoryRequest& request) override {
    return Memory::make_buffer(machine_, request, Allocation{.buffer_id = request.id, .is_on_host = true});
  }

  std::shared_ptr<backend::Memory> allocate_shared(const backend::MemoryRequest& /*request*/,
                                                   bool /*is_managed*/) override {
    return nullptr;
  }

  backend::RuntimeSupport* runtime_support() override { return this; }
  std::size_t free_bytes() override { return machine_.properties.global_memory_bytes - figures().memory_in_use; }

  std::optional<Known> buffer_near(std::uintptr_t address) override {
    const std::scoped_lock lock(machine_.mutex);
    const std::size_t slot = machine_.addresses.owner_of(address);
    const Allocation* own = machine_.addresses.allocation_in(slot);
    if (own == nullptr && (slot == 0 || slot != virtual_slot_of(address))) return std::nullopt;
    const Target target = own != nullptr ? own->target() : machine_.addresses.freed_in(slot);
    if (own != nullptr && (own->is_on_host || own->is_pooled())) return std::nullopt;
    return Known{own != nullptr && !own->is_released ? Memory::of(*own->memory).weak_from_this().lock() : nullptr,
                 target.base, target.size, target.buffer_id, std::string(target.name)};
  }

  void watch_host() override { timeline_.shared.watch(); }

  void limit_stack(std::size_t bytes) override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.stack_bytes = bytes;
  }

  void limit_heap(std::size_t bytes) override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.heap.limit = bytes;
  }

  std::vector<Finding> heap_leaks() override {
    const std::scoped_lock lock(machine_.mutex);
    return machine_.heap.leaks();
  }

  void clear_heap() override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.heap.clear();
  }

  void annotate(std::uintptr_t address, std::size_t /*size*/, std::shared_ptr<void> data, std::size_t margin) override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.addresses.annotate(address, std::move(data), margin);
  }

  std::shared_ptr<void> annotation_near(std::uintptr_t address) override {
    const std::scoped_lock lock(machine_.mutex);
    return machine_.addresses.annotation_near(address);
  }

  std::shared_ptr<void> annotation_in(std::uintptr_t address, std::size_t size) override {
    const std::scoped_lock lock(machine_.mutex);
    return machine_.addresses.annotation_in(address, size);
  }

  std::vector<std::uintptr_t> living_addresses() override {
    const std::scoped_lock lock(machine_.mutex);
    std::vector<std::uintptr_t> all;
    for (const Allocation* allocation : machine_.addresses.allocations()) all.push_back(allocation->address);
    return all;
  }

  [[nodiscard]] bool admit(Finding& finding) const override {
    finding.seed = machine_.settings.seed;
    return !machine_.settings.report.hides(finding);
  }

  [[nodiscard]] bool is_checked() const override { return machine_.addresses.checked(); }
  [[nodiscard]] bool wants_leaks() const override { return machine_.settings.report.checks.leak; }

  void compute(backend::Queue& queue, const std::string& name,
               std::function<void(backend::ComputeMemory&)> work) override {
    sim::compute(queue, name, std::move(work));
  }

  void initialize(const backend::Place& place, const std::byte* source, backend::Pitches pitches,
                  const backend::Box& box) override {
    const std::scoped_lock lock(machine_.mutex);
    const OwnAccess access(range_on_host(source, pitches, box), false);
    Memory::of(place).write(place, source, pitches, box);
  }

  bool peek(backend::Queue& queue, const backend::Place& place, std::span<std::byte> bytes) override {
    const std::scoped_lock lock(machine_.mutex);
    sim::peek(queue, place, bytes);
    return !machine_.findings.has_crash();
  }

  std::shared_ptr<FlagWatch> reach_for_callback(backend::Event& event) override {
    return sim::reach_for_callback(event);
  }

  void revive(backend::Memory& memory) override { Memory::of(memory).revive(); }

  [[nodiscard]] std::shared_ptr<void> mark_mapped(const backend::Place& place, const backend::Box& box,
                                                  const backend::HostPlace& host, bool writes) override {
    const std::scoped_lock lock(machine_.mutex);
    return timeline_.mappings.open(place, box, host, writes);
  }

  [[nodiscard]] std::shared_ptr<void> forbid(ByteRanges bytes, ForbiddenBytes words) override {
    if (bytes.empty() || !machine_.reports(words.kind)) return nullptr;
    const auto guard =
        std::make_shared<Guard>(std::move(bytes), Guard::Forbids::both, true, std::move(words).listener(machine_));
    return {guard.get(), [guard](void*) { guard->verify(); }};
  }

  void serve_drop_in() override {
    leave_open_devices();
    machine_.findings.is_drop_in = true;
    timeline_.keeps_order = machine_.settings.seed == 0;
  }

  void serve_library_too() override {
    const std::scoped_lock lock(machine_.mutex);
    machine_.findings.serve_library_too();
  }

  void call_on_host(backend::Queue& queue, std::function<void()> function) override {
    sim::call_on_host(queue, std::move(function));
  }

  void claim(backend::Queue& queue, const backend::Place& place, const backend::Box& box,
             const std::string& name) override {
    sim::claim(queue, place, box, name);
  }

  void set_allocated(backend::Queue& queue, const std::shared_ptr<backend::Memory>& memory,
                     bool is_allocated) override {
    sim::set_allocated(queue, memory, is_allocated);
  }

  void drain() override {
    const std::scoped_lock lock(machine_.mutex);
    timeline_.transfers.forget();
    wait();
  }

 private:
  /// Those whose work must be run at exit, if they are still open then.
  struct OpenDevices {
    std::mutex mutex;
    std::set<SimulatedDevice*> all;
  };

  static OpenDevices& open_devices() {
    static OpenDevices* own = [] {
      std::atexit(close_open_devices);
      std::at_quick_exit(close_open_devices);
      ::pthread_atfork(nullptr, nullptr, [] { std::construct_at(&open_devices()); });
      return new OpenDevices;
    }();
    return *own;
  }

  /// One that another thread is using is left to that.
  static void close_open_devices() {
    const std::scoped_lock lock(open_devices().mutex);
    for (SimulatedDevice* device : open_devices().all) {
      if (const std::unique_lock own(device->machine_.mutex, std::try_to_lock); own) device->close();
    }
  }

  void leave_open_devices() {
    const std::scoped_lock lock(open_devices().mutex);
    open_devices().all.erase(this);
  }

  void close() {
    timeline_.transfers.lift_guards();
    timeline_.run_all(Pace::to_the_end);
    machine_.findings.print_unraised();
  }

  void pass(Call call, std::string_view action) {
    const std::scoped_lock lock(machine_.mutex);
    machine_.injector.pass(call, action);
  }

  Machine machine_;
  Timeline timeline_;
};

}  // namespace

Device open(const Options& options) {
  return backend::wrap(std::make_unique<SimulatedDevice>(settle(options), settle_profile(options)));
}

}  // namespace simgpu::sim
