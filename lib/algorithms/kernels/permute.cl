// Under the simulator's checks a wrong index goes on to its access, whose finding names it.
INLINE bool may_use(INDEX index, ulong length, STATUS_PARAMETERS) {
#ifndef __SIMGPU_CHECKS__
  if ((ulong)(long)index >= length) {
    note_bad_index(status, call, get_global_id(0), index, 0, length - 1);
    return false;
  }
#endif
  return true;
}

KERNEL gather(global const X* in, global const INDEX* indices, global X* out, ulong count, ulong length, STATUS_PARAMETERS) {
  const ulong i = get_global_id(0);
  if (i < count && may_use(indices[i], length, status, call)) out[i] = in[indices[i]];
}

KERNEL scatter(global const X* in, global const INDEX* indices, global X* out, ulong count, ulong length, STATUS_PARAMETERS) {
  const ulong i = get_global_id(0);
  if (i < count && may_use(indices[i], length, status, call)) out[indices[i]] = in[i];
}
