/// What the public handles point to. Each names its device first, so that the device is destroyed last.
#pragma once

#include <simgpu/simgpu.hpp>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>
#include <vector>

#include "core/backend.hpp"
#include "core/waits.hpp"
#include "support/fail.hpp"

namespace simgpu::backend {
struct CudaRuntime;
}  // namespace simgpu::backend

namespace simgpu::detail {

/// Work whose errors show only once it has run.
struct LateErrors {
  virtual ~LateErrors() = default;
  /// Throws one, if work that has ended has had any.
  virtual void raise() = 0;
};

struct DeviceState {
  std::unique_ptr<backend::Device> backend;
  std::shared_ptr<backend::Queue> default_queue;
  std::mutex allocating;
  std::uint64_t last_buffer_id = 0;
  std::atomic<std::uint64_t> last_queue_id = 0;

  /// The user's handles count apart from this, and together hold one share of it.
  std::weak_ptr<DeviceState> inner;
  std::recursive_mutex attaching;
  /// In the order in which they were made.
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> attached;
  std::atomic<LateErrors*> late_errors = nullptr;  ///< An attached object's.
  backend::CudaRuntime* runtime = nullptr;         ///< If the program's CUDA runtime is on this device too.

  /// Follows each of the host's waits.
  void raise_late_errors() const {
    if (LateErrors* errors = late_errors) errors->raise();
  }
};

/// Whether the pointer is one of those that an attached object has, which do not keep the device open.
inline bool is_attachment(const std::shared_ptr<DeviceState>& device) {
  return !device.owner_before(device->inner) && !device->inner.owner_before(device);
}

struct QueueState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Queue> backend;
  std::uint64_t id = 0;
};

struct EventState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Event> backend;
  std::shared_ptr<void> runtime_handle{};  ///< The `cudaEvent_t`, once it has been asked for.
};

struct KernelState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Kernel> backend;
  Signature signature;
  Language language = Language::opencl;
  std::size_t argument_count = 0;
};

struct ProgramState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Program> backend;
  Source source;
  std::mutex building;
  std::map<std::string, std::shared_ptr<KernelState>, std::less<>> kernels;
};

/// The `wait` of a device, a queue or an event.
template <class Awaited>
void wait_on_request(const DeviceState& device, Awaited& awaited) {
  const backend::Waiting waiting(backend::Waiter::program);
  awaited.wait();
  device.raise_late_errors();
}

/// The way past the handles' private parts.
struct Access {
  template <class Handle, class State>
  static Handle make(std::shared_ptr<State> state) {
    return Handle(std::move(state));
  }

  template <class Handle>
  static const auto& state(const Handle& handle) {
    if (!handle.state_) fail(Errc::invalid_argument, "a simgpu handle was used after it was moved from");
    return handle.state_;
  }

  static const std::shared_ptr<BufferState>& state_or_null(const RawBuffer& buffer) { return buffer.state_; }
  static ElementType type(const RawBuffer& buffer) { return buffer.type_; }
  static const std::weak_ptr<BufferState>& buffer(const RawView& view) { return view.buffer_; }
  static const std::optional<std::uint64_t>& id(const RawView& view) { return view.id_; }
  static Argument argument(ArgumentData data) { return Argument(std::move(data)); }
  static const ArgumentData& data(const Argument& argument) { return argument.data_; }
};

}  // namespace simgpu::detail

namespace simgpu {

Program build_program(const Device& device, Source source);

/// The kernel that `name` is a spelling of, or null.
const Signature* find_kernel(const Interface& interface, std::string_view name);

}  // namespace simgpu
