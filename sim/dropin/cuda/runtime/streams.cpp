#include <algorithm>

#include "dropin/cuda/objects/process.hpp"
#include "dropin/cuda/objects/streams.hpp"

using namespace simgpu::cudart;

constexpr int highest_priority = -5;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api([&] {
    require(flags <= cudaStreamNonBlocking, "the flags are none of a stream's");
    cudaStream_t& made = out(stream);
    made = make_stream({simulation().make_queue(), flags, std::clamp(priority, highest_priority, 0)});
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&] { destroy_stream(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api([&] { out(flags) = is_default(stream) ? cudaStreamDefault : stream_of(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api([&] { out(priority) = is_default(stream) ? 0 : stream_of(stream).priority; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api([&] {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = highest_priority;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api([&] {
    if (!is_default(stream)) stream_of(stream);
    out(status) = cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&] { await([&queue = queue_to_await(stream)] { queue.wait(); }); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api([&] { poll(*queue_to_await(stream).record()); });
}

cudaError_t cudaDeviceSynchronize() { return api(await_device); }

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&] {
    require(function != nullptr, "the function is null");
    simulation().support().call_on_host(queue_for(stream), [=] { run_callback([&] { function(data); }); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return api([&] {
    require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
    simulation().support().call_on_host(queue_for(stream),
                                        [=] { run_callback([&] { callback(stream, sticky_error(), data); }); });
  });
}
