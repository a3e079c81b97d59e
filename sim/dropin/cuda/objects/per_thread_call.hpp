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

/// The function, as such code calls it.
template <auto function>
struct PerThread;

template <class Result, class... Args, Result (*function)(Args...)>
struct PerThread<function> {
  static Result call(Args... args) {
    const PerThreadCall scope;
    return function(args...);
  }
};

}  // namespace simgpu::cudart
