// Lanes read in different turns of a loop, and meet again after each.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0 i32=7
// expect: clean
// counts: global_load_requests=56 global_load_sectors=224 global_store_requests=8 global_store_sectors=32 local_load_passes=0 local_store_passes=0
__global__ void k(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
#pragma unroll 1
  for (int j = 0; j < n; ++j) {
    if ((i + j) % 3 == 0) sum += in[j * 256 + i];
  }
  out[i] = sum;
}
