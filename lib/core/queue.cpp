#include <simgpu/queue.hpp>

#include <algorithm>

#include "core/arguments.hpp"
#include "core/geometry.hpp"
#include "core/state.hpp"

namespace simgpu {

using detail::Access;

namespace {

void enqueue(backend::Queue& queue, const detail::KernelState& kernel, const Launch& shape,
             std::span<const Argument> arguments, std::source_location where) {
  const std::size_t count = kernel.signature.parameters.size();
  std::array<backend::Argument, 8> few;  // spares most launches an allocation
  std::vector<backend::Argument> many(count > few.size() ? count : 0);
  const std::span bound(many.empty() ? few.data() : many.data(), count);
  const backend::Launch launch{
      kernel.backend, settle_geometry(kernel, shape), bound, {where.file_name(), where.line()}};
  bind_arguments(kernel, arguments, bound);
  check_local_memory(kernel, launch);
  if (std::ranges::count(launch.geometry.groups, 0U) == 0) queue.launch(launch);
}

}  // namespace

void Event::wait() const {
  const auto& state = Access::state(*this);
  wait_on_request(*state->device, *state->backend);
}

bool Event::done() const { return Access::state(*this)->backend->done(); }

double Event::seconds_since(const Event& earlier) const {
  if (Access::state(earlier)->device != Access::state(*this)->device) {
    fail(Errc::invalid_argument, "there is no time between this event and one of another device");
  }
  earlier.wait();
  wait();
  return Access::state(*this)->backend->seconds_since(*Access::state(earlier)->backend);
}

Device Queue::device() const { return Access::make<Device>(Access::state(*this)->device); }

Event Queue::record() const {
  const auto& state = Access::state(*this);
  return Access::make<Event>(
      std::make_shared<detail::EventState>(detail::EventState{state->device, state->backend->record()}));
}

void Queue::wait_for(const Event& event) const {
  const auto& state = Access::state(*this);
  if (Access::state(event)->device != state->device) {
    fail(Errc::invalid_argument, "a queue cannot wait for another device's event; call the event's wait() instead");
  }
  state->backend->wait_for(*Access::state(event)->backend);
}

void Queue::wait() const {
  const auto& state = Access::state(*this);
  wait_on_request(*state->device, *state->backend);
}

void Queue::submit(const Kernel& kernel, const Launch& shape, std::span<const Argument> arguments,
                   std::source_location where) const {
  const auto& state = Access::state(*this);
  if (Access::state(kernel)->device != state->device) {
    fail(Errc::invalid_argument, "kernel {} was built for another device than this queue's", kernel.name());
  }
  enqueue(*state->backend, *Access::state(kernel), shape, arguments, where);
}

const std::string& Kernel::name() const { return Access::state(*this)->signature.name; }

void Kernel::submit(const Launch& shape, std::span<const Argument> arguments, std::source_location where) const {
  const auto& state = Access::state(*this);
  enqueue(*state->device->default_queue, *state, shape, arguments, where);
}

}  // namespace simgpu
