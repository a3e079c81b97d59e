/// Streams over the simulator's queues, with the default stream's rules. Used under the runtime's lock.
#pragma once

#include "dropin/cuda/objects/api.hpp"

namespace simgpu::cudart {

/// The stream's queue, ready for a command: it waits for what the rules put before that.
backend::Queue& queue_for(cudaStream_t handle);

/// Waits for every stream.
void await_device();

/// Throws `cudaErrorNotReady` unless the event has happened, and lets the work advance.
void poll(backend::Event& event);

void destroy_all_streams();
void destroy_all_events();

}  // namespace simgpu::cudart
