/// The runtime's part in the life of the process: its start, the work that nobody waits for, and its exit status.
#pragma once

#include <functional>

namespace simgpu::cudart {

/// For the start of every call. Returns false if the simulator cannot open.
bool enter_runtime();

/// From now on, queued commands run by themselves when the program has made no call for a while. It may be waiting
/// for a callback, or watching memory that it shares.
void keep_work_moving();

/// Runs one of the program's callbacks, unless the program is exiting.
void run_callback(const std::function<void()>& callback);
bool is_in_callback();

/// Ends the report and the process, after a finding that the program cannot go on from.
[[noreturn]] void abandon_process();

}  // namespace simgpu::cudart
