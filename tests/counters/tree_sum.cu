// A sum by halving, in which the strides conflict.
// run: --kernel k --grid 4 --block 256 --shared 1024 f32:65536=random f32:4=0
// expect: clean
// counts: global_load_requests=32 global_load_sectors=128 global_store_requests=4 global_store_sectors=4 local_load_passes=380 local_store_passes=220
__global__ void k(const float* in, float* out) {
  extern __shared__ float sums[];
  const unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (2 * step * t < blockDim.x) sums[2 * step * t] += sums[2 * step * t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
