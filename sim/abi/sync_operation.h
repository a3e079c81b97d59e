// What a suspended work-item waits for. The OpenCL C of the PTX table shares this with the scheduler.
#pragma once

enum SyncOperation {
  sync_none,
  // Nothing: it polls, and lets others run.
  sync_yield,

  // These wait for the whole group. The count is of the work-items whose value is not 0.
  sync_barrier,
  sync_barrier_count,
  // This waits for `value` work-items at the barrier whose number is `operand`.
  sync_named_barrier,

  // This waits for nobody, and gives the lanes that are at the same place.
  sync_active_mask,

  // These wait for the lanes in `mask` that have not exited.
  sync_warp,
  // The value of the lane `operand`.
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

// What a barrier or a fence orders. The first two are OpenCL's own flags.
enum SyncFlags {
  fences_local = 1,
  fences_global = 2,
  // A fence that orders accesses only within the group.
  fences_in_group = 8,
  // A PTX barrier, which warps may reach from different places.
  meets_anywhere = 16,
  // The wait for asynchronous copies, as lib/compiler/library/transfers.cl calls it.
  awaits_copies = 32,
};
