#include "dropin/common/handle_table.hpp"
#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {
namespace {

struct Event {
  unsigned flags = cudaEventDefault;
  std::shared_ptr<backend::Event> recorded{};  ///< One that was never recorded counts as having happened.
};

Handles<cudaEvent_t, Event>& events() { return lasting<Handles<cudaEvent_t, Event>>(); }

Event& event_of(cudaEvent_t handle) { return events().at(handle, "an event"); }

backend::Event& timed(cudaEvent_t handle) {
  const Event& event = event_of(handle);
  require(event.recorded && (event.flags & cudaEventDisableTiming) == 0,
          "an event was never recorded, or has cudaEventDisableTiming", cudaErrorInvalidResourceHandle);
  return *event.recorded;
}

}  // namespace

void destroy_all_events() { events().clear(); }

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api([&] {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming), "the flags are none of an event's");
    cudaEvent_t& made = out(event);
    made = events().add({flags});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] { events().erase(event, "an event"); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api([&] {
    require(flags == cudaEventRecordDefault, "the flags are not 0");
    event_of(event).recorded = queue_for(stream).record();
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api([&] { event_of(event).recorded = queue_for(stream).record(); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&] {
    if (const auto recorded = event_of(event).recorded) await([&] { recorded->wait(); });
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api([&] {
    if (const auto recorded = event_of(event).recorded) poll(*recorded);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api([&] {
    float& elapsed = out(milliseconds);
    auto& first = timed(start);
    auto& second = timed(end);
    poll(first);
    poll(second);
    elapsed = static_cast<float>(1e3 * second.seconds_since(first));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api([&] {
    require(flags == cudaEventWaitDefault, "the flags are not 0");
    auto& queue = queue_for(stream);
    if (const auto recorded = event_of(event).recorded) queue.wait_for(*recorded);
  });
}
