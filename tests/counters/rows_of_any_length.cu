// Each lane adds up a row of its own, whose length it reads. The number of requests depends on how far the loop is
// unrolled, so it is left out.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0 i32:256=iota
// expect: clean
// counts: global_load_sectors=2818 global_store_requests=8 global_store_sectors=32 local_load_passes=0 local_store_passes=0
__global__ void k(const float* in, float* out, const int* lengths) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < lengths[i] % 23; ++j) sum += in[i * 32 + j];
  out[i] = sum;
}
