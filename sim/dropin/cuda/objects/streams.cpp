#include "dropin/cuda/objects/streams.hpp"

#include <algorithm>

#include <deque>
#include "dropin/cuda/objects/mistakes.hpp"
#include "dropin/cuda/objects/per_thread_call.hpp"

namespace simgpu::cudart {
namespace {

struct Streams {
  HandleTable<Stream> made;
  std::deque<Stream> per_thread;
  /// The blocking streams' queues that have commands which the default stream does not yet wait for.
  std::vector<std::shared_ptr<backend::Queue>> unjoined;
  /// How many the default stream has had, in all and when the host last waited for everything.
  std::uint64_t default_commands = 0, default_commands_ended = 0;
};

thread_local Stream* threads_stream = nullptr;

}  // namespace

cudaStream_t meaning_of(cudaStream_t handle) {
  if (handle != nullptr) return handle;
  return PerThreadCall::is_under_way ? cudaStreamPerThread : cudaStreamLegacy;
}

Stream& stream_of(cudaStream_t handle) {
  if (meaning_of(handle) != cudaStreamPerThread) return object_of(lasting<Streams>().made, handle, "a stream");
  if (threads_stream == nullptr)
    threads_stream = &lasting<Streams>().per_thread.emplace_back(Stream{simulation().make_queue()});
  return *threads_stream;
}

backend::Queue& queue_to_await(cudaStream_t handle) {
  if (is_default(handle)) return queue_for(handle);
  refuse_if_captured(&stream_of(handle));
  return *stream_of(handle).queue;
}

cudaStream_t make_stream(Stream stream) {
  return std::bit_cast<cudaStream_t>(lasting<Streams>().made.add(std::move(stream)));
}

void destroy_stream(cudaStream_t handle) {
  require(!object_of(lasting<Streams>().made, handle, "a stream").is_library,
          "the stream is a simgpu::Queue's, which destroys it", cudaErrorInvalidResourceHandle);
  leave_capture(stream_of(handle));
  destroy(lasting<Streams>().made, handle, "a stream");
}

backend::Queue& queue_for(cudaStream_t handle) {
  auto& all = lasting<Streams>();
  backend::Queue& usual = simulation().first_queue();
  refuse_if_captured(is_default(handle) ? nullptr : &stream_of(handle));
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
  if (stream.place >= all.unjoined.size() || all.unjoined[stream.place] != stream.queue) {
    stream.place = all.unjoined.size();
    all.unjoined.push_back(stream.queue);
  }
  return *stream.queue;
}

void await_device() {
  auto& all = lasting<Streams>();
  all.unjoined.clear();
  all.default_commands_ended = all.default_commands;
  await([] { simulation().state()->backend->wait(); });
}

void poll(backend::Event& event) {
  require(event.done(), "the work has not ended", cudaErrorNotReady);
  await([&] { event.wait(); });
}

void destroy_all_streams() {
  auto& made = lasting<Streams>().made;
  for (const std::uintptr_t handle : made.handles()) {
    if (!made.find(handle)->is_library) destroy_stream(std::bit_cast<cudaStream_t>(handle));
  }
}

}  // namespace simgpu::cudart
