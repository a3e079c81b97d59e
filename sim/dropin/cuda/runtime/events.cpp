#include "dropin/cuda/objects/events.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {

Operation recording(cudaEvent_t event) {
  event_of(event);
  return {cudaGraphNodeTypeEventRecord, [event](cudaStream_t stream) {
            Event& own = event_of(event);
            own = {own.flags, queue_for(stream).record()};
          }};
}

Operation awaiting(cudaEvent_t event) {
  event_of(event);
  return {cudaGraphNodeTypeWaitEvent, [event](cudaStream_t stream) {
            auto& queue = queue_for(stream);
            if (const auto recorded = event_of(event).recorded) queue.wait_for(*recorded);
          }};
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api([&] {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming), "the flags are none of an event's");
    cudaEvent_t& made = out(event);
    made = make_event(flags);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] { destroy_event(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api([&] {
    require(flags <= cudaEventRecordExternal, "the flags are none of a record's");
    const CapturePoint* point = capture_point_of(stream);
    if (point == nullptr || flags == cudaEventRecordExternal) return submit(stream, recording(event));
    Event& own = event_of(event);
    own = {own.flags, nullptr, *point};
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api([&] { pass_on(cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault)); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&] {
    if (const auto recorded = awaited_in(event)) await([&] { recorded->wait(); });
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api([&] {
    if (const auto recorded = awaited_in(event)) poll(*recorded);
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
    require(flags <= cudaEventWaitExternal, "the flags are none of a wait's");
    const Event& own = event_of(event);
    if (own.point.capture && flags == cudaEventWaitDefault) return join_capture(stream, own.point);
    if (const CapturePoint* point = capture_point_of(stream); point != nullptr && flags == cudaEventWaitDefault) {
      if (!own.recorded) return;
      point->capture->is_invalidated = true;
      refuse(cudaErrorStreamCaptureIsolation, "the event was recorded outside the capture");
    }
    submit(stream, awaiting(event));
  });
}
