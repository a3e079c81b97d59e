#include <algorithm>

#include "dropin/cuda/objects/process.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/operations.hpp"

simgpu::cudart::Operation simgpu::cudart::calling(cudaHostFn_t function, void* data) {
  require(function != nullptr, "the function is null");
  return {cudaGraphNodeTypeHost, [=](cudaStream_t stream) {
            simulation().support().call_on_host(queue_for(stream), [=] { run_callback([&] { function(data); }); });
          }};
}

using namespace simgpu::cudart;

constexpr int highest_priority = -5;

static Stream& settings_of(cudaStream_t stream) { return is_default(stream) ? lasting<Stream>() : stream_of(stream); }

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

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api([&] {
    if (!is_default(stream)) stream_of(stream);
    out(device) = 0;
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api([&] {
    // A stream's address may be a later one's too, unless it is a thread's own, which is never destroyed.
    const Stream* own = is_default(stream) ? nullptr : &stream_of(stream);
    const bool is_made = own != nullptr && meaning_of(stream) != cudaStreamPerThread;
    out(id) = is_made ? std::bit_cast<std::uintptr_t>(stream) : std::bit_cast<std::uintptr_t>(own);
  });
}

// The window and the policy only tune a GPU, so they are just kept.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id, const cudaStreamAttrValue* value) {
  return api([&] {
    Stream& own = settings_of(stream);
    switch (id) {
      case cudaStreamAttributeAccessPolicyWindow: own.window = out(value).accessPolicyWindow; break;
      case cudaStreamAttributeSynchronizationPolicy: own.policy = out(value).syncPolicy; break;
      case cudaStreamAttributePriority: own.priority = std::clamp(out(value).priority, highest_priority, 0); break;
      default: refuse(cudaErrorInvalidValue, "the attribute is no stream's");
    }
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id, cudaStreamAttrValue* value) {
  return api([&] {
    const Stream& own = settings_of(stream);
    switch (id) {
      case cudaStreamAttributeAccessPolicyWindow: out(value).accessPolicyWindow = own.window; break;
      case cudaStreamAttributeSynchronizationPolicy: out(value).syncPolicy = own.policy; break;
      case cudaStreamAttributePriority: out(value).priority = own.priority; break;
      default: refuse(cudaErrorInvalidValue, "the attribute is no stream's");
    }
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&] { await([&queue = queue_to_await(stream)] { queue.wait(); }); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api([&] { poll(*queue_to_await(stream).record()); });
}

cudaError_t cudaDeviceSynchronize() {
  return api([] {
    refuse_during_capture(true);
    await_device();
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&] { submit(stream, calling(function, data)); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return api([&] {
    require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
    simulation().support().call_on_host(queue_for(stream),
                                        [=] { run_callback([&] { callback(stream, sticky_error(), data); }); });
  });
}
