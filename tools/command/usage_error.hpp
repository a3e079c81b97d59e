#pragma once

#include <stdexcept>

namespace simgpu::command {

/// A mistake in the command line, or in a file that it names.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace simgpu::command
