/// The runtime's part in the life of the process: its start, its callbacks, and the work that nobody waits for.
#pragma once

#include <functional>
#include <string>

namespace simgpu::cudart {

/// `cudaLimitStackSize`, until a program sets it.
inline constexpr std::size_t default_stack_bytes = 1024;

/// The library's default device if that is a GPU's and the program is not under `simgpu check`, and else the simulator.
std::string device_name();

/// For the start of every call. Returns false if the device cannot open.
bool enter_runtime();

/// Runs one of the program's callbacks, unless the program is exiting.
void run_callback(const std::function<void()>& callback);
bool is_in_callback();
/// Also true in a child that `fork` has made, where the lock may be held for ever.
bool is_exiting();

}  // namespace simgpu::cudart
