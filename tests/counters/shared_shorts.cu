// Lanes read shorts, of which two share a word.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=512 global_load_sectors=1024 global_store_requests=8 global_store_sectors=16 local_load_passes=128 local_store_passes=512
__global__ void k(const short* in, short* out) {
  __shared__ short cells[4096];
  const int t = threadIdx.x;
  for (int j = t; j < 4096; j += 64) cells[j] = in[j];
  __syncthreads();
  out[blockIdx.x * 64 + t] = cells[t % 2 + t / 2 * 64];
}
