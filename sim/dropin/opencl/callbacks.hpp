/// A program's callbacks run in order on a thread of their own, since one may need a lock that the caller holds.
#pragma once

#include <functional>
#include <memory>

#include "host/flag_watch.hpp"

namespace simgpu::icd {

/// `callback` is destroyed under the driver's lock. `watch` is as for `sim::call_back`.
void post_callback(std::function<void()> callback, std::shared_ptr<sim::FlagWatch> watch = nullptr);

/// Starts those that this thread has posted and waits for them, so that runs repeat, unless they wait for it.
void run_own_callbacks();

[[nodiscard]] bool is_in_callback();

}  // namespace simgpu::icd
