// Only five lanes of each warp move 16 bytes.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=8 global_load_sectors=24 global_store_requests=8 global_store_sectors=24 local_load_passes=8 local_store_passes=8
__global__ void k(const float4* in, float4* out) {
  __shared__ float4 cells[64];
  const int t = threadIdx.x;
  if (t % 32 < 5) cells[t] = in[t];
  __syncthreads();
  if (t % 32 < 5) out[blockIdx.x * 64 + t] = cells[t ^ 32];
}
