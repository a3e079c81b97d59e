#include "dropin/cuda/objects/process.hpp"

#include <unistd.h>

#include <cstdlib>

#include <atomic>
#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/host_faults.hpp"
#include "report/outbox.hpp"

namespace simgpu::cudart {
namespace {

enum class Stage : std::uint8_t { unused, broken, running, exiting, finished };

std::atomic<Stage> stage = Stage::unused;
pid_t first_user = 0;
thread_local bool runs_callback = false;

/// False in a child that `fork` has made, where the lock may be held for ever.
bool is_first_user() { return ::getpid() == first_user; }

/// Runs before the destructors of the libraries that the simulator uses.
void drain_at_exit() {
  if (!is_first_user() || runs_callback) return;
  const std::scoped_lock lock(runtime_lock());
  stage = Stage::exiting;
  simulation().drain();
}

/// Runs after the program's static destructors, which may free memory.
__attribute__((destructor)) void finish_at_exit() {
  if (!is_first_user() || runs_callback) return;
  const std::scoped_lock lock(runtime_lock());
  if (stage != Stage::running && stage != Stage::exiting) return;
  stage = Stage::finished;
  simulation().drain();
  report_leaks();
}

}  // namespace

std::string device_name() {
  const std::string name = backend::default_device_name();
  return name.starts_with("cuda") && !report::Outbox::get().has_journal() ? name : "sim";
}

bool enter_runtime() {
  if (stage == Stage::unused) {
    first_user = ::getpid();
    stage = dropin::Simulation::get() != nullptr ? Stage::running : Stage::broken;
    if (stage == Stage::broken) return false;
    std::atexit(drain_at_exit);
    std::at_quick_exit(drain_at_exit);
    simulation().support().watch_host();
    simulation().support().limit_stack(default_stack_bytes);
    if (simulation().is_simulated()) catch_host_faults();
  }
  return stage != Stage::broken;
}

void run_callback(const std::function<void()>& callback) {
  if (stage != Stage::running) return;
  runs_callback = true;
  callback();
  runs_callback = false;
}

bool is_exiting() { return stage >= Stage::exiting || (stage != Stage::unused && !is_first_user()); }

bool is_in_callback() { return runs_callback; }

}  // namespace simgpu::cudart

simgpu::Device simgpu::dropin::open_device() { return backend::open_apart(cudart::device_name()); }

extern "C" SIMGPU_API const simgpu::HostWatch* __simgpu_watch_host(const void* begin, const void* end) {
  return simgpu::sim::watch_host_code(begin, end);
}
