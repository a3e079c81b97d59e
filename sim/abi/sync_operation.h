// How work-items synchronise. The OpenCL C of the device library shares this with the simulator.
#pragma once

// What a suspended work-item waits for.
enum SyncOperation {
  sync_none,
  // Nothing: it polls, and lets others run.
  sync_yield,
  // Nothing: the schedule has stopped it before an atomic or a flag.
  sync_preempted,

  // These wait for the whole group. The count is of the work-items whose value is not 0.
  sync_barrier,
  sync_barrier_count,
  // This waits for `mask` work-items at the barrier whose number is `operand`, and counts as the one above does.
  sync_named_barrier,
  // This is counted at such a barrier, and waits only for its own warp.
  sync_named_arrival,

  // This waits for nobody, and gives the lanes that are at the same place with the same `value`.
  sync_active_mask,
  // This waits until no lane can come any more, and gives those with the least `value`, which `rank_convergence` sets.
  // With an `operand`, they must be those of `mask`.
  sync_converge,

  // These wait for the lanes in `mask` that have not exited.
  sync_warp,
  // The value of the lane `operand`, which is undefined if that takes no part.
  sync_shuffle,
  // The lanes whose value is not 0.
  sync_ballot,
  // The lanes with the same value, and above them, in the upper 32 bits, all that took part.
  sync_match,
  // Over the values as signed 64-bit numbers.
  sync_add,
  sync_min,
  sync_max,
  sync_and,
  sync_or,
  sync_xor,
};

// What a barrier or a fence orders. The first two are OpenCL's own flags, and also name the spaces of an access.
enum SyncFlags {
  fences_local = 1,
  fences_global = 2,
  // A warp's barrier whose mask may leave lanes out.
  has_partial_mask = 8,
  // A PTX barrier, which warps may reach from different places.
  meets_anywhere = 16,
  // The barrier in `wait_group_events`, which orders the copies and nothing else.
  awaits_copies = 32,
  // A fence that acquires and releases, but is not sequentially consistent: a later load may pass an earlier store.
  lets_loads_pass = 64,
};

// Of an atomic or a fence. Sequential consistency orders no more data than the last of these.
enum MemoryOrder { order_relaxed, order_acquire, order_release, order_acquire_release };

// The work-items for which an atomic is atomic, or a fence orders. There is one device, so it is the system too.
enum MemoryScope { scope_group, scope_device };
