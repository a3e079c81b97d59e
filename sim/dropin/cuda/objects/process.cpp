#include "dropin/cuda/objects/process.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/host_faults.hpp"

namespace simgpu::cudart {
namespace {

enum class Stage : std::uint8_t { unused, broken, running, exiting, finished };

Stage stage = Stage::unused;
pid_t first_user = 0;
std::uint64_t calls_made = 0;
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
  if (!is_first_user()) return;
  const std::scoped_lock lock(runtime_lock());
  if (stage != Stage::running && stage != Stage::exiting) return;
  stage = Stage::finished;
  report_leaks();
  simulation().finish();
}

void settle_status(int status, void* /*unused*/) {
  finish_at_exit();
  if (status != 0 || !is_first_user()) return;
  status = stage == Stage::broken ? 2 : simulation().exit_status();
  if (status == 0) return;
  std::fflush(nullptr);
  ::_exit(status);
}

/// A handler that is registered before the program starts is the last to run.
__attribute__((constructor)) void watch_exit() { ::on_exit(settle_status, nullptr); }

void move_work_when_idle() {
  for (std::uint64_t seen = 0;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    const std::scoped_lock lock(runtime_lock());
    if (stage != Stage::running) return;
    if (std::exchange(seen, calls_made) != calls_made) continue;
    api([] { await([] { simulation().device().flush(); }); });
  }
}

}  // namespace

bool enter_runtime() {
  ++calls_made;
  if (stage == Stage::unused) {
    first_user = ::getpid();
    stage = dropin::Simulation::get() != nullptr ? Stage::running : Stage::broken;
    if (stage == Stage::broken) return false;
    std::atexit(drain_at_exit);
    catch_host_faults();
  }
  return stage != Stage::broken;
}

void keep_work_moving() {
  static bool is_started = false;
  if (!std::exchange(is_started, true)) std::thread(move_work_when_idle).detach();
}

void run_callback(const std::function<void()>& callback) {
  if (stage != Stage::running) return;
  runs_callback = true;
  callback();
  runs_callback = false;
}

bool is_in_callback() { return runs_callback; }

void abandon_process() {
  simulation().finish();
  std::fflush(nullptr);
  ::_exit(1);
}

}  // namespace simgpu::cudart
