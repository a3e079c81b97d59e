// A struct of three floats moves as three words.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=24 global_load_sectors=288 global_store_requests=24 global_store_sectors=288 local_load_passes=0 local_store_passes=0
__global__ void k(const float3* in, float3* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}
