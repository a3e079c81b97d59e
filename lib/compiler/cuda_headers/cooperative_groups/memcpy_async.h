// Copies that a group shares out among its threads. Whole words from global to shared memory are asynchronous.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace cooperative_groups {

template <class Group, class T, class Size>
__SIMGPU_DEVICE void memcpy_async(const Group& group, T* target, const T* source, const Size& size) {
  const size_t bytes = size;
  char* to = (char*)target;
  const char* from = (const char*)source;
  if ((size_t(to) | size_t(from) | bytes) % 4 == 0 && __isShared(to) && __isGlobal(from)) {
    for (size_t at = 4 * group.thread_rank(); at < bytes; at += 4 * group.size())
      __pipeline_memcpy_async(to + at, from + at, 4);
  } else {
    for (size_t at = group.thread_rank(); at < bytes; at += group.size()) to[at] = from[at];
  }
  __pipeline_commit();
}

template <class Group, class T, class Room, class Count>
__SIMGPU_DEVICE void memcpy_async(const Group& group, T* target, const Room& room, const T* source,
                                  const Count& count) {
  memcpy_async(group, target, source, sizeof(T) * (size_t(room) < size_t(count) ? size_t(room) : size_t(count)));
}

template <unsigned Batches, class Group>
__SIMGPU_DEVICE void wait_prior(const Group& group) {
  __pipeline_wait_prior(Batches);
  group.sync();
}

template <class Group>
__SIMGPU_DEVICE void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
