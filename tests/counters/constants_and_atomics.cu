// Constant memory, private arrays and atomics are in none of the counts.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=16 global_load_sectors=64 global_store_requests=0 global_store_sectors=0 local_load_passes=0 local_store_passes=0
__constant__ float weights[4] = {1, 2, 3, 4};
__device__ float table[32];
__global__ void k(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own[64];
  for (int j = 0; j < 64; ++j) own[j] = weights[j % 4] * j;
  atomicAdd(out + i % 8, own[i % 64] + __ldg(in + i) + table[i % 32]);
}
