#include <simgpu/sim.hpp>

#include "compiler/compiler.hpp"
#include "device/memory.hpp"
#include "device/program.hpp"
#include "device/queue.hpp"
#include "device/settings.hpp"

namespace simgpu::sim {
namespace {

class SimulatedDevice : public backend::Device {
 public:
  explicit SimulatedDevice(const Settings& settings)
      : machine_(settings, default_profile()), timeline_(settings.seed) {}

  ~SimulatedDevice() override {
    timeline_.run_all();
    timeline_.print_unraised();
  }

  [[nodiscard]] Backend backend() const override { return Backend::sim; }
  [[nodiscard]] const DeviceProperties& properties() const override { return machine_.properties; }

  std::shared_ptr<backend::Memory> allocate(const backend::MemoryRequest& request) override {
    return std::make_shared<Memory>(machine_, request.bytes,
                                    Allocation{.kind = Target::Kind::buffer,
                                               .buffer_id = request.id,
                                               .name = request.label,
                                               .flags = request.flags,
                                               .definedness = Definedness(false)});
  }

  std::shared_ptr<backend::Program> build(const Source& source) override {
    return std::make_shared<Program>(machine_, compiler::compile(source));
  }

  std::shared_ptr<backend::Queue> make_queue() override { return sim::make_queue(machine_, timeline_); }

  void wait() override {
    const std::scoped_lock lock(machine_.mutex);
    timeline_.run_all();
    timeline_.raise();
  }

 private:
  Machine machine_;
  Timeline timeline_;
};

}  // namespace

Device open(const Options& options) { return backend::wrap(std::make_unique<SimulatedDevice>(settle(options))); }

}  // namespace simgpu::sim
