// The transfers of every type but half.
#include "transfers.h"

EACH_INTEGER(TRANSFERS)
EACH_REAL(TRANSFERS)

BUILTIN void wait_group_events(int count, event_t* events) {
  _Pragma("nounroll") for (int i = 0; i < count; ++i) __simgpu_runtime_await_copy(((ulong*)events)[i]);
  __simgpu_barrier(awaits_copies);
}
