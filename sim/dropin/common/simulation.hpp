/// What the drop-ins share: the process's one simulated device, and the way that its findings take to the user.
#pragma once

#include <sys/types.h>

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "core/state.hpp"
#include "device/low_level.hpp"
#include "report/journal.hpp"
#include "report/tally.hpp"

namespace simgpu::dropin {

/// Under `simgpu check` everything goes to its journal, and otherwise to standard error. Any thread may call.
class Simulation {
 public:
  /// Opens the device, with the environment's settings, on first use. It is never closed, since a program may use it
  /// from its static destructors. Null if the settings are bad, which is reported as a problem.
  static Simulation* get();

  [[nodiscard]] const std::shared_ptr<detail::DeviceState>& state() const { return state_; }
  [[nodiscard]] sim::LowLevel& device() const { return static_cast<sim::LowLevel&>(*state_->backend); }

  /// The time at which the device opened.
  [[nodiscard]] const backend::Event& opening() const { return *opening_; }

  /// Memory with the next buffer id, which goes to `request`. With a `host`, it is that array.
  std::shared_ptr<backend::Memory> allocate(backend::MemoryRequest& request) const;
  /// A queue with the next id.
  [[nodiscard]] std::shared_ptr<backend::Queue> make_queue() const;

  /// Calls `wait`, and reports the findings that it throws. Returns them. Any other exception is a problem.
  template <class Wait>
  std::vector<Finding> absorb(const Wait& wait) {
    try {
      wait();
    } catch (const Fault& fault) {
      for (const Finding& finding : fault.findings()) publish(finding);
      return fault.findings();
    } catch (const std::exception& error) {
      problem(error.what());
    }
    return {};
  }

  /// Reports a finding of the drop-in's own, unless its check is off or a suppression hides it.
  void report(Finding finding);
  /// Each text is told once.
  void note(std::string text) { tell({report::Message::Kind::note, std::move(text)}); }
  void problem(std::string text) { tell({report::Message::Kind::problem, std::move(text)}); }
  /// Under `SIMGPU_CHECK_API=1`, notes why a call returned an error.
  void note_refusal(std::string_view call, std::string_view code, std::string_view cause);

  /// False in a child that `fork` has made, whose exit must not run its parent's commands again.
  [[nodiscard]] bool is_own_process() const;
  /// For the program's exit: runs what nobody has waited for.
  void drain();
  /// The last call. It hands on the counts of repeats, or outside `simgpu check` prints the summary of any findings.
  void finish();
  /// 1 after a finding, else 2 after a problem, else 0. Under `simgpu check`, which decides that itself, it is 0.
  [[nodiscard]] int exit_status();

 private:
  Simulation();
  void publish(const Finding& finding);
  void tell(const report::Message& message);

  std::shared_ptr<detail::DeviceState> state_;
  std::shared_ptr<backend::Event> opening_;
  pid_t process_;
  std::mutex mutex_;
  report::Tally seen_, repeats_;
  std::set<std::string> told_;
  bool has_problem_ = false;
};

}  // namespace simgpu::dropin
