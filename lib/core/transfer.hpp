#pragma once

#include "core/buffer_state.hpp"

namespace simgpu::detail {

/// Queues the commands of one call. If one is refused, those before it end first: the caller cannot know to wait for
/// them.
template <class Work>
void queue_together(backend::Queue& queue, const Work& work) try {
  work();
} catch (const Error&) {
  queue.wait();
  throw;
}

/// Queues a copy between two slabs of one size on the queue's device. They may overlap.
void copy_within(backend::Queue& queue, const BufferState& target, Slab to, const BufferState& source, Slab from);

/// Queues a fill with one element, unless the slab is empty.
void fill_slab(backend::Queue& queue, const BufferState& target, Slab slab, const void* element);

}  // namespace simgpu::detail
