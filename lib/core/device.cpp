#include <simgpu/device.hpp>

#include <ostream>

#include "core/cuda_runtime.hpp"
#include "core/state.hpp"

namespace simgpu {

using detail::Access;

std::string_view to_string(Backend backend) noexcept {
  switch (backend) {
    case Backend::sim: return "sim";
    case Backend::opencl: return "opencl";
    case Backend::cuda: return "cuda";
  }
  return "unknown";
}

std::ostream& operator<<(std::ostream& out, Backend backend) { return out << to_string(backend); }

Device backend::wrap(std::unique_ptr<backend::Device> device) {
  auto state = std::make_shared<detail::DeviceState>();
  state->backend = std::move(device);
  state->default_queue = state->backend->make_queue(0);
  state->inner = state;
  const auto close = [inner = state](detail::DeviceState* closed) mutable {
    // A destructor may use the objects that were made before its own, and may attach more.
    while (!closed->attached.empty()) {
      const std::shared_ptr<void> last = std::move(closed->attached.back().second);
      closed->attached.pop_back();
    }
    inner.reset();
  };
  return Access::make<simgpu::Device>(std::shared_ptr<detail::DeviceState>(state.get(), close));
}

Backend Device::backend() const { return Access::state(*this)->backend->backend(); }

const DeviceProperties& Device::properties() const { return Access::state(*this)->backend->properties(); }

Queue Device::default_queue() const {
  const auto& state = Access::state(*this);
  return Access::make<Queue>(std::make_shared<detail::QueueState>(detail::QueueState{state, state->default_queue}));
}

Queue Device::make_queue() const {
  const auto& state = Access::state(*this);
  const std::uint64_t id = ++state->last_queue_id;
  return Access::make<Queue>(std::make_shared<detail::QueueState>(detail::QueueState{
      state, state->runtime != nullptr ? state->runtime->make_queue(id) : state->backend->make_queue(id), id}));
}

void* Device::attach(const std::type_info& key, std::shared_ptr<void> (*make)(const Device&)) const {
  detail::DeviceState& state = *Access::state(*this);
  const std::scoped_lock lock(state.attaching);
  for (const auto& [type, object] : state.attached) {
    if (type == std::type_index(key)) return object.get();
  }
  std::shared_ptr<void> made = make(Device(state.inner.lock()));
  return state.attached.emplace_back(key, std::move(made)).second.get();
}

void Device::wait() const {
  const auto& state = Access::state(*this);
  wait_on_request(*state, *state->backend);
}

}  // namespace simgpu
