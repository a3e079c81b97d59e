#include "dropin/opencl/callbacks.hpp"

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "dropin/opencl/entry.hpp"
#include "host/threads.hpp"

namespace simgpu::icd {
namespace {

struct Callback {
  std::function<void()> function;
  std::shared_ptr<sim::FlagWatch> watch;
};

struct Callbacks {
  std::mutex mutex;
  std::deque<Callback> waiting;
  std::optional<sim::Errand> running;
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
    Callback callback = std::move(all.waiting.front());
    all.waiting.pop_front();
    lock.unlock();
    sim::call_back(callback.function, callback.watch.get());
    {
      const Call scope("a callback");
      callback = {};
    }
    lock.lock();
  }
  all.running.reset();
}

}  // namespace

void post_callback(std::function<void()> callback, std::shared_ptr<sim::FlagWatch> watch) {
  const std::scoped_lock lock(callbacks().mutex);
  callbacks().waiting.push_back({std::move(callback), std::move(watch)});
  has_posted = true;
}

void run_own_callbacks() {
  if (!std::exchange(has_posted, false) || runs_callbacks) return;
  Callbacks& all = callbacks();
  std::unique_lock lock(all.mutex);
  if (!all.running) all.running.emplace(run_callbacks, [] {});
  sim::Errand errand = *all.running;
  lock.unlock();
  static_cast<void>(errand.settle());
}

bool is_in_callback() { return runs_callbacks; }

}  // namespace simgpu::icd
