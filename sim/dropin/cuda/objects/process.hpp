/// The runtime's part in the life of the process: its start, its callbacks, and the work that nobody waits for.
#pragma once

#include <functional>

namespace simgpu::cudart {

/// `cudaLimitStackSize`, until a program sets it.
inline constexpr std::size_t default_stack_bytes = 1024;

/// For the start of every call. Returns false if the simulator cannot open.
bool enter_runtime();

/// Runs one of the program's callbacks, unless the program is exiting.
void run_callback(const std::function<void()>& callback);
bool is_in_callback();

}  // namespace simgpu::cudart
