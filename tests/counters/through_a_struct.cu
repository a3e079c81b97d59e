// The pointers come in a struct, and a function that is not inlined reads through one.
// run: --kernel k --grid 4 --block 64 f32:65536=random f32:65536=0
// expect: clean
// counts: global_load_requests=16 global_load_sectors=96 global_store_requests=8 global_store_sectors=32 local_load_passes=0 local_store_passes=0
struct Arrays {
  const float* in;
  float* out;
};
__device__ __noinline__ float twice(const float* in, int i) { return 2 * in[i]; }
__global__ void k(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Arrays arrays{in, out};
  arrays.out[i] = twice(arrays.in, i) + twice(arrays.in, 2 * i);
}
