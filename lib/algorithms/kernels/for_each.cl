KERNEL for_each(ulong count, ulong width, ulong height PARAMETERS) {
  const Bound bound = BOUND;
  const ulong i = get_global_id(0);
  if (i >= count) return;
  // Dividing 32 bits is several times as quick.
  const ulong row = RANK == 1 ? 0 : count >> 32 == 0 ? (uint)i / (uint)width : i / width;
  const ulong slice = RANK < 3 ? 0 : count >> 32 == 0 ? (uint)row / (uint)height : row / height;
#if RANK == 1
  statements(i, bound);
#elif RANK == 2
  statements(i, row, i - row * width, bound);
#else
  statements(i, row - slice * height, i - row * width, slice, bound);
#endif
}
