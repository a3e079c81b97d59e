// Vector loads and stores, and copies between global and local memory.
#pragma once

#include "library.h"

// clang-format off
// A pointer with no space is private in OpenCL C 1.2 and generic in 2.0, and has one mangled name in both.
#define LOAD(N, T, space)                                     \
  BUILTIN T##N vload##N(size_t index, const space T* data) {  \
    T##N value;                                               \
    READ_LANES(N, value, Loose##T, space, data + index * N);  \
    return value;                                             \
  }
#define STORE(N, T, space) \
  BUILTIN void vstore##N(T##N value, size_t index, space T* data) { WRITE_LANES(N, value, Loose##T, space, data + index * N); }

#define LOADS_AND_STORES(N, T)                                  \
  typedef T##N __attribute__((aligned(sizeof(T)))) Loose##T##N; \
  LOAD(N, T, global) LOAD(N, T, local) LOAD(N, T, ) LOAD(N, T, constant) \
  STORE(N, T, global) STORE(N, T, local) STORE(N, T, )

static size_t group_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
BUILTIN size_t get_local_linear_id(void);

// An event is a number that the race check gives out. Each work-item copies a share, and the wait is a barrier.
#define COPY(T, to, from, target_index, source_index)                                                       \
  ASYNCHRONOUS BUILTIN event_t async_work_group_strided_copy(to T* target, const from T* source, size_t count, \
                                                             size_t stride, event_t event) {                \
    *(ulong*)&event = __simgpu_runtime_begin_copy(*(ulong*)&event);                                         \
    _Pragma("nounroll") for (size_t i = get_local_linear_id(); i < count; i += group_items()) {                   \
      target[target_index] = source[source_index];                                                          \
    }                                                                                                       \
    return event;                                                                                           \
  }                                                                                                         \
  ASYNCHRONOUS BUILTIN event_t async_work_group_copy(to T* target, const from T* source, size_t count,      \
                                                     event_t event) {                                       \
    return async_work_group_strided_copy(target, source, count, 1, event);                                  \
  }

#define COPIES(N, T)                         \
  COPY(T##N, local, global, i, i * stride)   \
  COPY(T##N, global, local, i * stride, i)   \
  BUILTIN void prefetch(const global T##N* data, size_t count) {}

#define TRANSFERS(T) EACH_VECTOR_WIDTH(LOADS_AND_STORES, T) EACH_WIDTH(COPIES, T)
// clang-format on
