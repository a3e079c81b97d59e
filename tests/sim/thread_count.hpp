#pragma once

#include <cstdint>
#include <functional>

namespace simgpu::test {

/// How many threads this process starts during `work`, in any of its libraries.
std::uint64_t threads_started_by(const std::function<void()>& work);

}  // namespace simgpu::test
