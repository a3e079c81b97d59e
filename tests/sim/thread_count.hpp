#pragma once

#include <cstdint>

namespace simgpu::test {

/// How many threads this process has started so far, in any of its libraries.
std::uint64_t threads_started();

}  // namespace simgpu::test
