// Each lane reads four neighbouring shared floats, which the compiler joins.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=32 global_load_sectors=128 global_store_requests=8 global_store_sectors=32 local_load_passes=32 local_store_passes=32
__global__ void k(const float* in, float* out) {
  __shared__ float cells[256];
  const int t = threadIdx.x;
  for (int j = 0; j < 4; ++j) cells[4 * t + j] = in[64 * j + t];
  __syncthreads();
  const int u = t ^ 1;
  out[blockIdx.x * 64 + t] = cells[4 * u] + cells[4 * u + 1] + cells[4 * u + 2] + cells[4 * u + 3];
}
