#include <simgpu/native.hpp>

#include <bit>
#include "core/buffer_state.hpp"
#include "core/cuda_runtime.hpp"
#include "core/host.hpp"

namespace simgpu::detail {
namespace {

backend::HardwareDevice& hardware(Backend wanted, const DeviceState& device) {
  const Backend found = device.backend->backend();
  if (found != wanted) {
    fail(Errc::invalid_argument,
         "this call is for the {} backend, and the device's is {}; check Device::backend() first", to_string(wanted),
         to_string(found));
  }
  return static_cast<backend::HardwareDevice&>(*device.backend);
}

/// The CUDA runtime, if the handles that are meant are its own.
backend::CudaRuntime* runtime_of(Backend wanted, const DeviceState& device) {
  if (wanted == Backend::cuda && device.runtime != nullptr) return device.runtime;
  hardware(wanted, device);
  return nullptr;
}

template <class Handle>
std::uintptr_t handle_of(Backend backend, const Handle& handle) {
  hardware(backend, *Access::state(handle)->device);
  return Access::state(handle)->backend->native();
}

}  // namespace

std::uintptr_t Native::of(Backend backend, const Device& device) {
  return hardware(backend, *Access::state(device)).native();
}

std::uintptr_t Native::of(Backend backend, const Queue& queue) {
  runtime_of(backend, *Access::state(queue)->device);
  return Access::state(queue)->backend->native();
}

std::uintptr_t Native::of(Backend backend, const Event& event) {
  EventState& state = *Access::state(event);
  backend::CudaRuntime* runtime = runtime_of(backend, *state.device);
  if (runtime == nullptr) return state.backend->native();
  const std::scoped_lock lock(state.device->attaching);
  if (!state.runtime_handle) state.runtime_handle = runtime->event_handle(state.backend);
  return std::bit_cast<std::uintptr_t>(state.runtime_handle.get());
}

std::uintptr_t Native::of(Backend backend, const Program& program) { return handle_of(backend, program); }
std::uintptr_t Native::of(Backend backend, const Kernel& kernel) { return handle_of(backend, kernel); }

std::uintptr_t Native::of(Backend backend, const RawBuffer& buffer) {
  const auto& state = Access::state_or_null(buffer);
  if (!state) return 0;
  if (state->device == host_device())
    fail(Errc::invalid_argument, "{} has no handle of a driver", state->description());
  if (runtime_of(backend, *state->device) == nullptr) return state->memory->native();
  return buffer.view().address();
}

Device Native::device_of(const Event& event) { return Access::make<Device>(Access::state(event)->device); }
Device Native::device_of(const Program& program) { return Access::make<Device>(Access::state(program)->device); }
Device Native::device_of(const Kernel& kernel) { return Access::make<Device>(Access::state(kernel)->device); }

Queue Native::adopt_queue(Backend backend, const Device& device, std::uintptr_t handle) {
  const auto& state = Access::state(device);
  backend::CudaRuntime* runtime = runtime_of(backend, *state);
  auto queue = runtime != nullptr ? runtime->adopt_queue(handle) : hardware(backend, *state).adopt_queue(handle);
  return Access::make<Queue>(std::make_shared<QueueState>(QueueState{state, std::move(queue), ++state->last_queue_id}));
}

RawBuffer Native::adopt_memory(Backend backend, const Device& device, std::uintptr_t handle, ElementType type,
                               std::size_t count, BufferOptions options) {
  const auto& state = Access::state(device);
  backend::CudaRuntime* runtime = runtime_of(backend, *state);
  check_flags(options.flags);
  if (count > SIZE_MAX / type.size || (handle == 0 && count != 0)) {
    fail(Errc::invalid_argument, "cannot adopt {} elements of {} bytes at {:#x}", count, type.size, handle);
  }
  backend::Place place;
  if (count == 0) {
    place.memory = state->backend->allocate({});
  } else if (runtime != nullptr) {
    place = runtime->adopt_memory(handle, count * type.size);
  } else {
    place.memory = hardware(backend, *state).adopt_memory(handle, count * type.size);
  }
  const std::scoped_lock lock(state->allocating);
  RawBuffer buffer = borrow_buffer(state, place.memory, type, count, ++state->last_buffer_id, std::move(options), true);
  if (count != 0 && runtime != nullptr) Access::state_or_null(buffer)->adopted_at = place.offset;
  return buffer;
}

}  // namespace simgpu::detail
