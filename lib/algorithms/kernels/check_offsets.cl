#ifdef __SIMGPU_CHECKS__
#include <simgpu/kernel.h>
void __simgpu_runtime_fail_assertion(ulong condition);
#endif

KERNEL check_offsets(global const INDEX* offsets, ulong count, global const void* in, ulong length, STATUS_PARAMETERS) {
  const ulong i = get_global_id(0);
  if (i >= count) return;
  const long offset = offsets[i], least = i == 0 ? 0 : offsets[i - 1];
  const bool is_outside = (ulong)offset > length;
  if (!is_outside && (offset >= least || (ulong)least > length)) return;
  note_bad_index(status, call, i, offset, max(least, 0L), length);
#ifdef __SIMGPU_CHECKS__
  if (is_outside) __simgpu_runtime_outside_view((ulong)in, 1, 1, 0, 0, offset, 1, 1, length);
  if (!is_outside) __simgpu_runtime_fail_assertion((ulong)"offsets[i - 1] <= offsets[i]");
#endif
}
