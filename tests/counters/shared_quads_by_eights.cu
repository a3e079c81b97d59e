// Each quarter of a warp reads the same eight shared quads.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=32 global_load_sectors=512 global_store_requests=8 global_store_sectors=128 local_load_passes=32 local_store_passes=128
__global__ void k(const float4* in, float4* out) {
  __shared__ float4 cells[256];
  const int t = threadIdx.x;
  for (int j = t; j < 256; j += 64) cells[j] = in[j];
  __syncthreads();
  out[blockIdx.x * 64 + t] = cells[t % 8];
}
