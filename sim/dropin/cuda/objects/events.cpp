#include "dropin/cuda/objects/events.hpp"

#include "dropin/cuda/objects/mistakes.hpp"

namespace simgpu::cudart {
namespace {

HandleTable<Event>& events() { return lasting<HandleTable<Event>>(); }

}  // namespace

cudaEvent_t make_event(unsigned flags) { return std::bit_cast<cudaEvent_t>(events().add({flags})); }

Event& event_of(cudaEvent_t handle) { return object_of(events(), handle, "an event"); }

std::shared_ptr<backend::Event> awaited_in(cudaEvent_t handle) {
  const Event& event = event_of(handle);
  if (!event.point.capture) return event.recorded;
  event.point.capture->is_invalidated = true;
  refuse(cudaErrorCapturedEvent, "the event was last recorded in a capture");
}

backend::Event& timed(cudaEvent_t handle) {
  const Event& event = event_of(handle);
  require(event.recorded && (event.flags & cudaEventDisableTiming) == 0,
          "an event was never recorded, or has cudaEventDisableTiming", cudaErrorInvalidResourceHandle);
  return *event.recorded;
}

void destroy_event(cudaEvent_t handle) { destroy(events(), handle, "an event"); }

void forget_event(cudaEvent_t handle) { events().erase(std::bit_cast<std::uintptr_t>(handle)); }

void destroy_all_events() {
  for (const std::uintptr_t handle : events().handles()) events().erase(handle);
}

}  // namespace simgpu::cudart
