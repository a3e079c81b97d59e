#pragma once

#include <simgpu/export.hpp>

namespace simgpu::sim {

/// While a thread has one, it runs simgpu's code and not the program's, so its accesses are no findings. When the last
/// ends, the program goes on, and the pages that it shares with guarded bytes are watched again.
class SIMGPU_API OwnWork {
 public:
  OwnWork() { begin(); }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork() { end(); }

  /// A thread of simgpu's own begins and never ends.
  static void begin();
  static void end();
  static bool is_under_way();
};

}  // namespace simgpu::sim
