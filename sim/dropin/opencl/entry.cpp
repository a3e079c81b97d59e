#include "dropin/opencl/entry.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "core/opencl_codes.hpp"
#include "dropin/opencl/callbacks.hpp"

namespace simgpu::icd {
namespace {

struct DriverLock {
  std::mutex mutex;
  std::condition_variable_any changed;
};

/// Like all of the driver's state it is never destroyed, since a program's static destructors may still call.
DriverLock& driver_lock() {
  static auto& lock = *new DriverLock;
  return lock;
}

/// Callbacks often ask about their event and release their objects.
sim::OwnWork::Shows shows_to_others(const char* call) {
  constexpr std::array<std::string_view, 4> quiet{"clRetain", "clRelease", "clGetEventInfo", "clGetEventProfilingInfo"};
  const auto begins_with = [&](std::string_view start) { return std::string_view(call).starts_with(start); };
  return is_in_callback() && std::ranges::any_of(quiet, begins_with) ? sim::OwnWork::Shows::never
                                                                     : sim::OwnWork::Shows::perhaps;
}

}  // namespace

Call::Call(const char* name) : work_(shows_to_others(name)), name_(name) { driver_lock().mutex.lock(); }

Call::~Call() {
  driver_lock().mutex.unlock();
  run_own_callbacks();
}

cl_int Call::translate(void** made) const noexcept {
  const auto misused = [&](cl_int code, const char* cause) {
    simulation().note_refusal(name_, opencl_error_name(code), cause);
    return code;
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    if (made != nullptr) *made = refusal.made;
    return misused(refusal.code, refusal.what());
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    if (own != nullptr && own->code() == Errc::out_of_memory)
      return misused(CL_MEM_OBJECT_ALLOCATION_FAILURE, error.what());
    simulation().problem(fmt::format("{} failed: {}", name_, error.what()));
  }
  return CL_OUT_OF_RESOURCES;
}

void block_until(const std::function<bool()>& is_ready) { driver_lock().changed.wait(driver_lock().mutex, is_ready); }

void wake_blocked() { driver_lock().changed.notify_all(); }

const cl_icd_dispatch* dispatch_table() {
  // A later loader's table is longer than the headers know.
  struct Padded {
    cl_icd_dispatch table{};
    std::array<cl_int (*)(), 64> later{};
  };
  static const Padded padded = [] {
    Padded made;
    for (const auto add :
         {add_platform_entries,    add_device_entries,         add_context_entries,  add_queue_entries,
          add_event_entries,       add_buffer_entries,         add_transfer_entries, add_mapping_entries,
          add_program_entries,     add_build_entries,          add_kernel_entries,   add_launch_entries,
          add_image_entries,       add_image_transfer_entries, add_sampler_entries,  add_svm_entries,
          add_svm_command_entries, add_argument_entries,       add_spirv_entries,    add_absent_entries})
      add(made.table);
    made.later.fill([]() -> cl_int { return CL_INVALID_OPERATION; });
    return made;
  }();
  return &padded.table;
}

}  // namespace simgpu::icd
