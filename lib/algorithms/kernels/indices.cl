// On hardware, the first index that is wrong goes to `status`, which bad_indices.hpp describes. The simulator has none.
#define STATUS_PARAMETERS global ulong *status, uint call

INLINE void note_bad_index(STATUS_PARAMETERS, ulong position, long index, long least, long most) {
  if (status == 0 || atomic_cmpxchg((global uint*)status, 0, call) != 0) return;
  status[1] = position, status[2] = index, status[3] = least, status[4] = most;
}
