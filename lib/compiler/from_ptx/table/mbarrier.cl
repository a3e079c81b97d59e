// Barriers in shared memory, and the copies that complete on them.
//
// From the top, a barrier's word has 2 bits of its phase, 20 of the arrivals that a phase expects, and 42 of what this
// phase still awaits: arrivals times ARRIVAL, plus bytes. Whoever brings that to 0 begins the next phase.
#include "table.h"

#define ARRIVAL (1L << 21)
#define EXPECTED (1L << 42)
#define PHASE (1UL << 62)

static ulong change(ulong* barrier, long amount) {
  const ulong state = __atomic_fetch_add(barrier, amount, __ATOMIC_ACQ_REL) + amount;
  if (state % EXPECTED == 0) __atomic_fetch_add(barrier, PHASE + state % PHASE / EXPECTED * ARRIVAL, __ATOMIC_ACQ_REL);
  return state;
}

static uint has_passed(ulong* barrier, ulong parity) { return (__atomic_load_n(barrier, __ATOMIC_ACQUIRE) / PHASE ^ parity) & 1; }

void __ptx_mbarrier_init_shared_b64(ulong* barrier, uint count) { *barrier = count * (EXPECTED + ARRIVAL); }
void __ptx_mbarrier_inval_shared_b64(ulong* barrier) { *barrier = 0; }
ulong __ptx_mbarrier_arrive_shared_b64(ulong* barrier) { return change(barrier, -ARRIVAL); }
ulong __ptx_mbarrier_arrive_shared_b64_of_2(ulong* barrier, uint count) { return change(barrier, count * -ARRIVAL); }
ulong __ptx_mbarrier_arrive_drop_shared_b64(ulong* barrier) { return change(barrier, -EXPECTED - ARRIVAL); }
ulong __ptx_mbarrier_arrive_expect_tx_shared_b64(ulong* barrier, uint bytes) { return change(barrier, bytes - ARRIVAL); }
void __ptx_mbarrier_expect_tx_shared_b64(ulong* barrier, uint bytes) { change(barrier, bytes); }
void __ptx_mbarrier_complete_tx_shared_b64(ulong* barrier, uint bytes) { change(barrier, -(long)bytes); }

#define WAITS(name)                                                                                                   \
  uint __ptx_mbarrier_##name##_shared_b64(ulong* barrier, ulong state) { return has_passed(barrier, state / PHASE); } \
  uint __ptx_mbarrier_##name##_parity_shared_b64(ulong* barrier, uint parity) { return has_passed(barrier, parity); } \
  uint __ptx_mbarrier_##name##_shared_b64_of_3(ulong* barrier, ulong state, uint time) {                              \
    return has_passed(barrier, state / PHASE);                                                                        \
  }                                                                                                                   \
  uint __ptx_mbarrier_##name##_parity_shared_b64_of_3(ulong* barrier, uint parity, uint time) {                       \
    return has_passed(barrier, parity);                                                                               \
  }
WAITS(test_wait)
WAITS(try_wait)

// The thread's copies end here. So another thread needs the barrier to read their bytes, and this one does not.
static void end_copies(void) {
  __simgpu_runtime_commit_copies();
  __simgpu_runtime_wait_for_copies(0);
}

void __ptx_cp_async_mbarrier_arrive_shared_b64(ulong* barrier) {
  end_copies();
  change(barrier, 0);
}

void __ptx_cp_async_mbarrier_arrive_noinc_shared_b64(ulong* barrier) {
  end_copies();
  change(barrier, -ARRIVAL);
}

void __ptx_cp_async_bulk_shared_global(uint4* to, const uint4* from, uint bytes, ulong* barrier) {
  if (bytes % 16 != 0) __simgpu_runtime_uneven_bulk_copy(bytes);
  for (uint at = 0; at < bytes / 16; ++at) to[at] = from[at];
  change(barrier, -(long)bytes);
}
