// The same cell is named three times, and a sum is kept in memory that nothing else can reach.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=72 global_load_sectors=288 global_store_requests=16 global_store_sectors=64 local_load_passes=0 local_store_passes=0
__global__ void k(const float* __restrict__ in, float* __restrict__ out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * in[i] + in[i];
  for (int j = 0; j < 8; ++j) out[1024 + i] += in[j * 256 + i];
}
