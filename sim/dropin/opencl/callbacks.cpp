#include "dropin/opencl/callbacks.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace simgpu::icd {
namespace {

struct Callbacks {
  std::mutex mutex;
  std::condition_variable ended;
  std::deque<std::function<void()>> waiting;
  bool is_running = false;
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
  while (!all.waiting.empty()) {
    auto callback = std::move(all.waiting.front());
    all.waiting.pop_front();
    lock.unlock();
    std::exchange(callback, nullptr)();
    lock.lock();
  }
  all.is_running = false;
  all.ended.notify_all();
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
  std::unique_lock lock(all.mutex);
  all.ended.wait_for(lock, std::chrono::milliseconds(100), [&] { return !all.is_running; });
}

}  // namespace simgpu::icd
