#include "dropin/cuda/objects/events.hpp"
#include "dropin/cuda/objects/streams.hpp"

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
