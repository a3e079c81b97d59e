#pragma once

#include <functional>
#include <string>
#include <vector>

namespace simgpu::command {

struct Ending {
  int status = 0;  ///< As a shell gives it: 128 and the signal's number, if one killed the program.
  int signal = 0;
};

/// Runs the program with this process's streams and environment, and passes on the signals that ask it to end.
/// `meanwhile` is called many times a second. With a `log`, its standard error goes to that file. Throws `UsageError`
/// if the program cannot start.
Ending run_child(const std::vector<std::string>& words, const std::function<void()>& meanwhile = {},
                 const std::string& log = "");

}  // namespace simgpu::command
