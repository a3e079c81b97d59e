// Pairs of lanes read the same one of the shared doubles.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=32 global_load_sectors=256 global_store_requests=8 global_store_sectors=64 local_load_passes=8 local_store_passes=64
__global__ void k(const double* in, double* out) {
  __shared__ double cells[256];
  const int t = threadIdx.x;
  for (int j = t; j < 256; j += 64) cells[j] = in[j];
  __syncthreads();
  out[blockIdx.x * 64 + t] = cells[t / 2];
}
