/// A program's callbacks run in order on a thread of their own, since one may need a lock that the caller holds.
#pragma once

#include <functional>

namespace simgpu::icd {

void post_callback(std::function<void()> callback);

/// Waits for those that this thread has posted, so that runs repeat, unless they wait for it.
void await_own_callbacks();

}  // namespace simgpu::icd
