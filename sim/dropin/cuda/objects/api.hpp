/// What every function of the runtime does: take the lock, and turn what goes wrong into the thread's last error.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <mutex>
#include <source_location>
#include <stdexcept>

#include "cuda_runtime.h"
#include "dropin/common/simulation.hpp"

namespace simgpu::cudart {

struct Failure : std::runtime_error {
  Failure(cudaError_t error, const std::string& cause) : std::runtime_error(cause), code(error) {}
  cudaError_t code;
};

template <class... Args>
[[noreturn]] void refuse(cudaError_t code, fmt::format_string<Args...> cause, Args&&... args) {
  throw Failure(code, fmt::format(cause, std::forward<Args>(args)...));
}

inline void require(bool holds, const char* cause, cudaError_t code = cudaErrorInvalidValue) {
  if (!holds) throw Failure(code, cause);
}

/// For the result of one function of the runtime inside another.
inline void pass_on(cudaError_t code) { require(code == cudaSuccess, "the work that it passed on has failed", code); }

/// Where an answer goes.
template <class T>
T& out(T* pointer) {
  require(pointer != nullptr, "a pointer for a result is null");
  return *pointer;
}

/// The runtime's state is made on first use and never destroyed, since a program's static constructors and
/// destructors may call.
template <class T>
T& lasting() {
  static T& instance = *new T;
  return instance;
}

/// Guards all of the runtime's state.
std::recursive_mutex& runtime_lock();

/// Good inside `api` only.
inline dropin::Simulation& simulation() { return *dropin::Simulation::get(); }
inline const DeviceProperties& limits() { return simulation().state()->backend->properties(); }

/// Whether a call still works after a kernel has crashed.
enum class AfterCrash : std::uint8_t { fails, works };

/// Runs the body of the calling function.
cudaError_t api(const std::function<void()>& body, AfterCrash after_crash = AfterCrash::fails,
                std::source_location caller = std::source_location::current());
/// The name of the function that the program called, such as "cudaMemcpy".
std::string_view current_call();

/// Whether any thread has called the runtime, and not only the driver.
bool has_runtime_started();
/// The same for this thread, until the driver has taken note.
bool& has_thread_called_runtime();

/// Calls `wait`. A finding that would crash a GPU makes this and every later call fail.
void await(const std::function<void()>& wait);
/// What such a finding has left, or `cudaSuccess`.
cudaError_t& sticky_error();
cudaError_t& last_error();
/// `<<<...>>>` returns no code, so the run fails unless the thread goes on to `fetch_last_error`.
void note_refused_launch();
cudaError_t& fetch_last_error();

}  // namespace simgpu::cudart
