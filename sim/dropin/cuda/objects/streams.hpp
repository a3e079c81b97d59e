/// Streams over the simulator's queues, with the default stream's rules. Used under the runtime's lock.
#pragma once

#include "dropin/cuda/objects/capture.hpp"

namespace simgpu::cudart {

struct Stream {
  std::shared_ptr<backend::Queue> queue;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  std::uint64_t default_commands_seen = 0;
  bool is_library = false;  ///< Whether it is a queue of the library's, which only that destroys.
  std::size_t place = 0;    ///< That it last had among those that the default stream is to wait for.
  CapturePoint point{};
  cudaAccessPolicyWindow window{};
  cudaSynchronizationPolicy policy = cudaSyncPolicyAuto;
};

/// The stream that a handle names in this call, which is never null.
cudaStream_t meaning_of(cudaStream_t handle);
inline bool is_default(cudaStream_t handle) { return meaning_of(handle) == cudaStreamLegacy; }

cudaStream_t make_stream(Stream stream);
void destroy_stream(cudaStream_t handle);
/// Not for the default stream.
Stream& stream_of(cudaStream_t handle);
/// Waiting for the default stream is waiting for the blocking ones too, but not the other way round.
backend::Queue& queue_to_await(cudaStream_t handle);

/// The stream's queue, ready for a command: it waits for what the rules put before that.
backend::Queue& queue_for(cudaStream_t handle);

/// Waits for every stream.
void await_device();

/// Throws `cudaErrorNotReady` unless the event has happened, and lets the work advance.
void poll(backend::Event& event);

void destroy_all_streams();

}  // namespace simgpu::cudart
