// A stencil of five points that leaves out the border.
// run: --kernel k --grid 2,8 --block 32,8 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=620 global_load_sectors=2604 global_store_requests=124 global_store_sectors=496 local_load_passes=0 local_store_passes=0
__global__ void k(const float* in, float* out) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, i = y * 64 + x;
  if (x == 0 || y == 0 || x == 63 || y == 63) return;
  out[i] = in[i - 64] + in[i - 1] + in[i] + in[i + 1] + in[i + 64];
}
