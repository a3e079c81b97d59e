#include "dropin/cuda/objects/api.hpp"

#include <atomic>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/process.hpp"
#include "host/own_work.hpp"
#include "report/outbox.hpp"

namespace simgpu::cudart {
namespace {

thread_local std::string_view running_call;
std::atomic<bool> runtime_has_started = false;
thread_local std::int64_t unfetched_refusals = 0;

/// The name in a signature such as "cudaError_t cudaFree(void*)".
std::string_view name_in(std::string_view signature) {
  signature = signature.substr(0, signature.find('('));
  return signature.substr(signature.rfind(' ') + 1);
}

bool caller_is_driver(std::source_location caller) {
  return std::string_view(caller.function_name()).starts_with("CUresult");
}

/// A GPU notices an overrun only once it leaves the memory that is mapped, which comes in pages of 2 MiB.
bool is_far_outside(const Finding& finding) {
  constexpr std::int64_t page = 2 << 20;
  const auto& memory = finding.memory;
  return !memory || memory->offset_bytes < -page ||
         memory->offset_bytes - page > static_cast<std::int64_t>(memory->size_bytes);
}

cudaError_t crash_of(const Finding& finding) {
  switch (finding.kind) {
    case Finding::Kind::out_of_bounds: return is_far_outside(finding) ? cudaErrorIllegalAddress : cudaSuccess;
    // An array that the source declares is mostly better aligned on a GPU than it says.
    case Finding::Kind::misaligned:
      return finding.memory && finding.memory->buffer_id == 0 ? cudaSuccess : cudaErrorMisalignedAddress;
    case Finding::Kind::hang: return cudaErrorLaunchTimeout;
    case Finding::Kind::assertion: return finding.condition.empty() ? cudaErrorLaunchFailure : cudaErrorAssert;
    default: return cudaSuccess;
  }
}

cudaError_t told(cudaError_t code, const char* cause) {
  if (code != cudaErrorNotReady) simulation().note_refusal(running_call, cudaGetErrorName(code), cause);
  return code;
}

cudaError_t outcome_of(const std::function<void()>& body, AfterCrash after_crash) try {
  if (after_crash == AfterCrash::fails && sticky_error() != cudaSuccess) return sticky_error();
  body();
  return cudaSuccess;
} catch (const Failure& failure) {
  return told(failure.code, failure.what());
} catch (const std::bad_alloc&) {
  return told(cudaErrorMemoryAllocation, "the host is out of memory");
} catch (const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  if (own != nullptr && own->code() == Errc::out_of_memory) return told(cudaErrorMemoryAllocation, error.what());
  if (own != nullptr && own->code() == Errc::device_lost && !simulation().is_simulated())
    return told(sticky_error() = static_cast<cudaError_t>(simulation().support().crash_code()), error.what());
  simulation().problem(fmt::format("{} failed: {}", running_call, error.what()));
  return cudaErrorUnknown;
}

}  // namespace

std::recursive_mutex& runtime_lock() { return lasting<std::recursive_mutex>(); }

cudaError_t api(const std::function<void()>& body, AfterCrash after_crash, std::source_location caller) {
  if (is_in_callback()) return last_error() = cudaErrorNotPermitted;
  const sim::OwnWork work;
  const std::scoped_lock lock(runtime_lock());
  if (!enter_runtime()) return last_error() = cudaErrorInitializationError;
  // One function of the runtime may pass its work on to another.
  const std::string_view outer = running_call;
  if (outer.empty()) running_call = name_in(caller.function_name());
  if (outer.empty() && !caller_is_driver(caller)) runtime_has_started = has_thread_called_runtime() = true;
  const cudaError_t code = outcome_of(body, after_crash);
  running_call = outer;
  if (outer.empty()) forget_library_buffers();
  if (code != cudaSuccess && code != cudaErrorNotReady) last_error() = code;
  return code;
}

std::string_view current_call() { return running_call; }

bool has_runtime_started() { return runtime_has_started; }

bool& has_thread_called_runtime() {
  thread_local bool has_called = false;
  return has_called;
}

void await(const std::function<void()>& wait) {
  if (!simulation().is_simulated()) return wait();
  for (const Finding& finding : simulation().absorb(wait)) {
    if (sticky_error() == cudaSuccess) sticky_error() = crash_of(finding);
  }
  require(sticky_error() == cudaSuccess, "a kernel has crashed", sticky_error());
}

cudaError_t& sticky_error() {
  static cudaError_t error = cudaSuccess;
  return error;
}

void note_refused_launch() {
  ++unfetched_refusals;
  ++report::Outbox::get().launches().unfetched;
}

cudaError_t& fetch_last_error() {
  if (unfetched_refusals != 0 && last_error() != cudaSuccess)
    report::Outbox::get().launches().unfetched -= std::exchange(unfetched_refusals, 0);
  return last_error();
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

}  // namespace simgpu::cudart
