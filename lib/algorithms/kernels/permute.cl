KERNEL gather(global const void* in, global const void* indices, global void* out, ulong count) {
  const ulong i = get_global_id(0);
  if (i < count) ((global X*)out)[i] = ((global const X*)in)[((global const INDEX*)indices)[i]];
}

KERNEL scatter(global const void* in, global const void* indices, global void* out, ulong count) {
  const ulong i = get_global_id(0);
  if (i < count) ((global X*)out)[((global const INDEX*)indices)[i]] = ((global const X*)in)[i];
}
