KERNEL search(global const void* sorted, ulong length, global const void* wanted, global void* out, ulong count,
              uint is_upper) {
  const ulong i = get_global_id(0);
  if (i >= count) return;
  const KEY rank = rank_of(((global const KEY*)wanted)[i]);
  ulong first = 0;
  while (length != 0) {
    const ulong middle = length / 2;
    const KEY found = rank_of(((global const KEY*)sorted)[first + middle]);
    const bool is_later = found < rank || (is_upper && found == rank);
    first += is_later ? middle + 1 : 0;
    length = is_later ? length - middle - 1 : middle;
  }
  ((global INDEX*)out)[i] = first;
}
