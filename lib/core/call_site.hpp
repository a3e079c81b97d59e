#pragma once

namespace simgpu::backend {

/// A line of the host's source. The file's name lasts as long as the process, and is empty if the line is unknown.
struct CallSite {
  const char* file = "";
  unsigned line = 0;
};

}  // namespace simgpu::backend
