// Vector loads and stores, each as one access, and copies between global and local memory.
#include "library.h"

#define LOAD(N, T, space) \
  BUILTIN T##N vload##N(size_t index, const space T* data) { return *(const space Loose##T##N*)(data + index * N); }
#define STORE(N, T, space) \
  BUILTIN void vstore##N(T##N value, size_t index, space T* data) { *(space Loose##T##N*)(data + index * N) = value; }

#define LOADS_AND_STORES(N, T)                                  \
  typedef T##N __attribute__((aligned(sizeof(T)))) Loose##T##N; \
  LOAD(N, T, global) LOAD(N, T, local) LOAD(N, T, private) LOAD(N, T, constant) \
  STORE(N, T, global) STORE(N, T, local) STORE(N, T, private)

static size_t group_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

static size_t rank_in_group(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

// An event is a number that the race check gives out. Each work-item copies a share, and the wait is a barrier.
#define COPY(T, to, from, target_index, source_index)                                                       \
  ASYNCHRONOUS BUILTIN event_t async_work_group_strided_copy(to T* target, const from T* source, size_t count, \
                                                             size_t stride, event_t event) {                \
    *(ulong*)&event = __simgpu_runtime_begin_copy(*(ulong*)&event);                                         \
    _Pragma("nounroll") for (size_t i = rank_in_group(); i < count; i += group_items()) {                   \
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
EACH_INTEGER(TRANSFERS)
EACH_REAL(TRANSFERS)

BUILTIN void wait_group_events(int count, event_t* events) {
  _Pragma("nounroll") for (int i = 0; i < count; ++i) __simgpu_runtime_await_copy(((ulong*)events)[i]);
  barrier(awaits_copies);
}
