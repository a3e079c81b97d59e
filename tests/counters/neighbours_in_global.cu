// Each lane reads four neighbouring floats, whose alignment is unknown.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=32 global_load_sectors=512 global_store_requests=8 global_store_sectors=32 local_load_passes=0 local_store_passes=0
__global__ void k(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}
