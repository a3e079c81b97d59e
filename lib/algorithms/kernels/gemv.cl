KERNEL gemv(global const void* matrix, ulong pitch, ulong rows, ulong columns, uint lanes, global const void* in,
            global void* out, V alpha, V beta) {
  local V shared[GROUP];
  global const X* row = (global const X*)matrix + OWN_ROW * pitch;
  const ulong end = OWN_ROW < rows ? columns : 0;
  V sum = 0;
  for (ulong i = OWN_LANE; i < end; i += lanes) sum += PRODUCT(row[i], ((global const X*)in)[i]);
  finish_row(sum, lanes, rows, shared, alpha, beta, (global X*)out);
}
