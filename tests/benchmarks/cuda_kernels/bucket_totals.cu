// Sums values by their last six bits, first with shared atomics and then with global ones.
// run-large: --kernel total --grid 2048 --block 128 u8:33554432=random u32:64=0 i32=33554432
// expect: clean
// check: out1 == np.bincount(in0 % 64, weights=in0)
__global__ void total(const unsigned char* values, unsigned* totals, int count) {
  __shared__ unsigned buckets[64];
  if (threadIdx.x < 64) buckets[threadIdx.x] = 0;
  __syncthreads();
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += gridDim.x * blockDim.x)
    atomicAdd(buckets + values[at] % 64, values[at]);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(totals + threadIdx.x, buckets[threadIdx.x]);
}
