// Blocks add to a sum and take a ticket with no fence between, and the last one fetches the sum with an atomic.
// expect: data-race
#include <cstdio>

__device__ float sum;
__device__ unsigned finished;

__global__ void total(float* out) {
  __shared__ bool is_last;
  atomicAdd(&sum, 1.F);  // <-
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (is_last && threadIdx.x == 1) *out = atomicAdd(&sum, 0.F);  // <-
}

int main() {
  float* out;
  cudaMallocManaged(&out, sizeof *out);
  total<<<8, 32>>>(out);
  cudaDeviceSynchronize();
  printf("%f\n", *out);
}
