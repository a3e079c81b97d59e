// Two branches read and write different cells.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=24 global_load_sectors=96 global_store_requests=16 global_store_sectors=96 local_load_passes=0 local_store_passes=0
__global__ void k(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 2 == 0) {
    out[i] = in[i] * 2;
  } else {
    out[1024 + 2 * i] = in[2048 + i] + in[4096 + i];
  }
}
