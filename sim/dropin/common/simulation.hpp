/// What the drop-ins share: the process's one device.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "core/state.hpp"
#include "device/low_level.hpp"

namespace simgpu::dropin {

/// Each drop-in defines this. The OpenCL driver's is always the simulator.
Device open_device();

/// What it has to tell goes to the `report::Outbox`. Any thread may call.
class Simulation {
 public:
  /// Opens the device, with the environment's settings, on first use. It is never closed, since a program may use it
  /// from its static destructors. Null if the settings are bad, which is reported as a problem.
  static Simulation* get();

  [[nodiscard]] const std::shared_ptr<detail::DeviceState>& state() const { return state_; }
  [[nodiscard]] backend::RuntimeSupport& support() const { return *state_->backend->runtime_support(); }
  [[nodiscard]] bool is_simulated() const { return state_->backend->backend() == Backend::sim; }
  /// Only if it `is_simulated`.
  [[nodiscard]] sim::LowLevel& device() const { return static_cast<sim::LowLevel&>(*state_->backend); }
  /// The queue that the device opened with.
  [[nodiscard]] backend::Queue& first_queue() const { return *first_queue_; }

  /// The time at which the device opened.
  [[nodiscard]] const backend::Event& opening() const { return *opening_; }

  /// Memory with the next buffer id, which goes to `request`. With a `host` and no `use_host_ptr`, it is that array.
  std::shared_ptr<backend::Memory> allocate(backend::MemoryRequest& request) const;
  /// The same for `RuntimeSupport::allocate_shared`.
  std::shared_ptr<backend::Memory> allocate_shared(backend::MemoryRequest& request, bool is_managed) const;
  /// A queue with the next id.
  [[nodiscard]] std::shared_ptr<backend::Queue> make_queue() const;

  /// Calls `wait`, and returns the findings that it throws, which the device has sent out already. Any other exception
  /// is a problem.
  template <class Wait>
  std::vector<Finding> absorb(const Wait& wait) {
    try {
      const backend::Waiting waiting(backend::Waiter::drop_in);
      wait();
    } catch (const Fault& fault) {
      return fault.findings();
    } catch (const std::exception& error) {
      problem(error.what());
    }
    return {};
  }

  /// Reports a finding of the drop-in's own, unless its check is off or a suppression hides it.
  void report(Finding finding);
  /// Each text is told once.
  static void note(std::string text);
  static void problem(std::string text);
  /// Under `SIMGPU_CHECK_API=1`, notes why a call returned an error.
  void note_refusal(std::string_view call, std::string_view code, std::string_view cause);

  /// False in a child that `fork` has made, whose exit must not run its parent's commands again.
  [[nodiscard]] bool is_own_process() const;
  /// For the program's exit: runs what nobody has waited for.
  void drain();

 private:
  Simulation();

  std::shared_ptr<detail::DeviceState> state_;
  std::shared_ptr<backend::Queue> first_queue_;
  std::shared_ptr<backend::Event> opening_;
  pid_t process_;
};

}  // namespace simgpu::dropin
