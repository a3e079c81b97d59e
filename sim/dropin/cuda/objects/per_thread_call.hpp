#pragma once

namespace simgpu::cudart {

/// While one exists, the null stream is the thread's own. It is for a call from code that was compiled so.
struct PerThreadCall {
  PerThreadCall() { is_under_way = true; }
  PerThreadCall(const PerThreadCall&) = delete;
  PerThreadCall& operator=(const PerThreadCall&) = delete;
  ~PerThreadCall() { is_under_way = false; }

  static inline thread_local bool is_under_way = false;
};

}  // namespace simgpu::cudart
