// The members of aligned vectors are named one by one.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=8 global_load_sectors=128 global_store_requests=8 global_store_sectors=64 local_load_passes=0 local_store_passes=0
__global__ void k(const float4* in, float2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i].x, y = in[i].y, z = in[i].z, w = in[i].w;
  out[i].x = x + y;
  out[i].y = z + w;
}
