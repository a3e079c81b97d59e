/// How a C++ function becomes an entry point: it runs under the driver's lock, and what it throws becomes a code.
#pragma once

#include <CL/cl_icd.h>
#include <fmt/format.h>

#include <functional>
#include <stdexcept>
#include <string>

#include "dropin/common/simulation.hpp"
#include "host/own_work.hpp"

namespace simgpu::icd {

/// A misuse for which the specification has a code.
struct Refusal : std::runtime_error {
  Refusal(cl_int error, const std::string& cause, void* handle = nullptr)
      : std::runtime_error(cause), code(error), made(handle) {}

  cl_int code;
  void* made;  ///< What a call that makes an object returns all the same.
};

template <class... Args>
[[noreturn]] void refuse(cl_int code, fmt::format_string<Args...> cause, Args&&... args) {
  throw Refusal(code, fmt::format(cause, std::forward<Args>(args)...));
}

inline void require(bool holds, cl_int code, const char* cause) {
  if (!holds) throw Refusal(code, cause);
}

/// There is no platform, and so no other call, unless it has opened.
inline dropin::Simulation& simulation() { return *dropin::Simulation::get(); }

/// Holds the driver's lock for one call.
class Call {
 public:
  explicit Call(const char* name);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  /// Gives the callbacks that the call has set off a chance to end.
  ~Call();

  /// The code for the exception that is being handled. `made` gets a refusal's handle.
  cl_int translate(void** made = nullptr) const noexcept;

 private:
  sim::OwnWork work_;
  const char* name_;
};

/// Lets other threads call, until `is_ready`.
void block_until(const std::function<bool()>& is_ready);
/// Has the threads that are blocked look again.
void wake_blocked();

template <auto function>
struct Entry;

template <class... Args, void (*function)(Args...)>
struct Entry<function> {
  static inline const char* name = nullptr;

  static cl_int CL_API_CALL call(Args... args) {
    const Call scope(name);
    try {
      function(args...);
      return CL_SUCCESS;
    } catch (...) {
      return scope.translate();
    }
  }
};

/// A function that returns something gets a last parameter for its code.
template <class Made, class... Args, Made* (*function)(Args...)>
struct Entry<function> {
  static inline const char* name = nullptr;

  static Made* CL_API_CALL call(Args... args, cl_int* error) {
    const Call scope(name);
    cl_int code = CL_SUCCESS;
    void* made = nullptr;
    try {
      made = function(args...);
    } catch (...) {
      code = scope.translate(&made);
    }
    if (error != nullptr) *error = code;
    return static_cast<Made*>(made);
  }
};

#define SIMGPU_ENTRY(entry, function) (Entry<function>::name = #entry, table.entry = Entry<function>::call)

// Each file adds its object's entry points.
void add_platform_entries(cl_icd_dispatch& table);
void add_device_entries(cl_icd_dispatch& table);
void add_context_entries(cl_icd_dispatch& table);
void add_queue_entries(cl_icd_dispatch& table);
void add_event_entries(cl_icd_dispatch& table);
void add_buffer_entries(cl_icd_dispatch& table);
void add_transfer_entries(cl_icd_dispatch& table);
void add_mapping_entries(cl_icd_dispatch& table);
void add_program_entries(cl_icd_dispatch& table);
void add_build_entries(cl_icd_dispatch& table);
void add_kernel_entries(cl_icd_dispatch& table);
void add_launch_entries(cl_icd_dispatch& table);
void add_image_entries(cl_icd_dispatch& table);
void add_image_transfer_entries(cl_icd_dispatch& table);
void add_sampler_entries(cl_icd_dispatch& table);
void add_svm_entries(cl_icd_dispatch& table);
void add_svm_command_entries(cl_icd_dispatch& table);
void add_argument_entries(cl_icd_dispatch& table);
void add_spirv_entries(cl_icd_dispatch& table);
void add_absent_entries(cl_icd_dispatch& table);

const cl_icd_dispatch* dispatch_table();

}  // namespace simgpu::icd
