#include "dropin/cuda/objects/streams.hpp"

#include <algorithm>
#include <thread>

#include "dropin/common/handle_table.hpp"
#include "dropin/cuda/objects/process.hpp"

namespace simgpu::cudart {
namespace {

constexpr int highest_priority = -5;

struct Stream {
  std::shared_ptr<backend::Queue> queue;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  std::uint64_t default_commands_seen = 0;
};

struct Streams {
  Handles<cudaStream_t, Stream> made;
  std::map<std::thread::id, Stream> per_thread;
  /// The blocking streams' queues that have commands which the default stream does not yet wait for.
  std::vector<std::shared_ptr<backend::Queue>> unjoined;
  /// How many the default stream has had, in all and when the host last waited for everything.
  std::uint64_t default_commands = 0, default_commands_ended = 0;
};

bool is_default(cudaStream_t handle) { return handle == nullptr || handle == cudaStreamLegacy; }

Stream& stream_of(cudaStream_t handle) {
  if (handle != cudaStreamPerThread) return lasting<Streams>().made.at(handle, "a stream");
  Stream& own = lasting<Streams>().per_thread[std::this_thread::get_id()];
  if (!own.queue) own.queue = simulation().make_queue();
  return own;
}

/// Waiting for the default stream is waiting for the blocking ones too, but not the other way round.
backend::Queue& queue_to_await(cudaStream_t handle) {
  return is_default(handle) ? queue_for(handle) : *stream_of(handle).queue;
}

}  // namespace

backend::Queue& queue_for(cudaStream_t handle) {
  auto& all = lasting<Streams>();
  backend::Queue& usual = *simulation().state()->default_queue;
  if (is_default(handle)) {
    for (const auto& queue : std::exchange(all.unjoined, {})) usual.wait_for(*queue->record());
    ++all.default_commands;
    return usual;
  }
  Stream& stream = stream_of(handle);
  if (stream.flags == cudaStreamNonBlocking) return *stream.queue;
  if (std::max(stream.default_commands_seen, all.default_commands_ended) != all.default_commands)
    stream.queue->wait_for(*usual.record());
  stream.default_commands_seen = all.default_commands;
  if (std::ranges::count(all.unjoined, stream.queue) == 0) all.unjoined.push_back(stream.queue);
  return *stream.queue;
}

void await_device() {
  auto& all = lasting<Streams>();
  all.unjoined.clear();
  all.default_commands_ended = all.default_commands;
  await([] { simulation().device().wait(); });
}

void poll(backend::Event& event) {
  require(event.done(), "the work has not ended", cudaErrorNotReady);
  await([&] { event.wait(); });
}

void destroy_all_streams() { lasting<Streams>().made.clear(); }

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api([&] {
    require(flags <= cudaStreamNonBlocking, "the flags are none of a stream's");
    cudaStream_t& made = out(stream);
    made = lasting<Streams>().made.add({simulation().make_queue(), flags, std::clamp(priority, highest_priority, 0)});
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&] { lasting<Streams>().made.erase(stream, "a stream"); });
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
    simulation().device().call_on_host(queue_for(stream), [=] { run_callback([&] { function(data); }); });
    keep_work_moving();
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return api([&] {
    require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
    simulation().device().call_on_host(queue_for(stream),
                                       [=] { run_callback([&] { callback(stream, sticky_error(), data); }); });
    keep_work_moving();
  });
}
