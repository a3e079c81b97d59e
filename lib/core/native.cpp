#include <simgpu/native.hpp>

#include "core/buffer_state.hpp"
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

template <class Handle>
std::uintptr_t handle_of(Backend backend, const Handle& handle) {
  hardware(backend, *Access::state(handle)->device);
  return Access::state(handle)->backend->native();
}

}  // namespace

std::uintptr_t Native::of(Backend backend, const Device& device) {
  return hardware(backend, *Access::state(device)).native();
}

std::uintptr_t Native::of(Backend backend, const Queue& queue) { return handle_of(backend, queue); }
std::uintptr_t Native::of(Backend backend, const Event& event) { return handle_of(backend, event); }
std::uintptr_t Native::of(Backend backend, const Program& program) { return handle_of(backend, program); }
std::uintptr_t Native::of(Backend backend, const Kernel& kernel) { return handle_of(backend, kernel); }

std::uintptr_t Native::of(Backend backend, const RawBuffer& buffer) {
  const auto& state = Access::state_or_null(buffer);
  if (!state) return 0;
  if (state->device == host_device())
    fail(Errc::invalid_argument, "{} has no handle of a driver", state->description());
  hardware(backend, *state->device);
  return state->memory->native();
}

Device Native::device_of(const Event& event) { return Access::make<Device>(Access::state(event)->device); }
Device Native::device_of(const Program& program) { return Access::make<Device>(Access::state(program)->device); }
Device Native::device_of(const Kernel& kernel) { return Access::make<Device>(Access::state(kernel)->device); }

Queue Native::adopt_queue(Backend backend, const Device& device, std::uintptr_t handle) {
  const auto& state = Access::state(device);
  return Access::make<Queue>(std::make_shared<QueueState>(
      QueueState{state, hardware(backend, *state).adopt_queue(handle), ++state->last_queue_id}));
}

RawBuffer Native::adopt_memory(Backend backend, const Device& device, std::uintptr_t handle, ElementType type,
                               std::size_t count, BufferOptions options) {
  const auto& state = Access::state(device);
  backend::HardwareDevice& owner = hardware(backend, *state);
  check_flags(options.flags);
  if (count > SIZE_MAX / type.size || (handle == 0 && count != 0)) {
    fail(Errc::invalid_argument, "cannot adopt {} elements of {} bytes at {:#x}", count, type.size, handle);
  }
  auto memory = count == 0 ? owner.allocate({}) : owner.adopt_memory(handle, count * type.size);
  const std::scoped_lock lock(state->allocating);
  return borrow_buffer(state, std::move(memory), type, count, ++state->last_buffer_id, std::move(options), true);
}

}  // namespace simgpu::detail
