#include "dropin/opencl/callbacks.hpp"

#include <unistd.h>
#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include "host/threads.hpp"

namespace simgpu::icd {
namespace {

struct Callbacks {
  std::mutex mutex;
  std::deque<std::function<void()>> waiting;
  std::atomic<bool> is_running = false;
  std::atomic<pid_t> thread = 0;
};

Callbacks& callbacks() {
  static auto& all = *new Callbacks;
  return all;
}

thread_local bool has_posted = false, runs_callbacks = false;

void run_callbacks() {
  runs_callbacks = true;
  Callbacks& all = callbacks();
  std::unique_lock lock(all.mutex);
  all.thread = ::gettid();
  while (!all.waiting.empty()) {
    auto callback = std::move(all.waiting.front());
    all.waiting.pop_front();
    lock.unlock();
    std::exchange(callback, nullptr)();
    lock.lock();
  }
  all.is_running = false;
  all.thread = 0;
}

}  // namespace

void post_callback(std::function<void()> callback) {
  Callbacks& all = callbacks();
  const std::scoped_lock lock(all.mutex);
  all.waiting.push_back(std::move(callback));
  if (!all.is_running) std::thread(run_callbacks).detach();
  all.is_running = has_posted = true;
}

void await_own_callbacks() {
  if (!std::exchange(has_posted, false) || runs_callbacks) return;
  Callbacks& all = callbacks();
  sim::let_run([&] { return all.thread.load(); }, [&] { return !all.is_running; });
}

}  // namespace simgpu::icd
