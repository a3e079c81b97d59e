KERNEL spmv(global const ulong* row_starts, global const uint* columns, global const void* values, ulong rows, uint lanes,
            global const void* in, global void* out, V alpha, V beta) {
  local V shared[GROUP];
  V sum = 0;
  if (OWN_ROW < rows) {
    const ulong end = row_starts[OWN_ROW + 1];
    for (ulong i = row_starts[OWN_ROW] + OWN_LANE; i < end; i += lanes) {
      sum += PRODUCT(((global const X*)values)[i], ((global const X*)in)[columns[i]]);
    }
  }
  finish_row(sum, lanes, rows, shared, alpha, beta, (global X*)out);
}
