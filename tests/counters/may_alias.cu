// Without `restrict`, each turn of the loop must store its sum.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0 i32=8
// expect: clean
// counts: global_load_requests=72 global_load_sectors=288 global_store_requests=64 global_store_sectors=256 local_load_passes=0 local_store_passes=0
__global__ void k(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j) out[i] += in[j * 256 + i];
}
