// An asynchronous copy moves 4, 8 or 16 bytes, and a float3 has 12.
// expect: assertion
// seeds: 1
#include <cuda_pipeline.h>

__device__ float3 points[32];

__global__ void stage() {
  __shared__ float3 staged[32];
  __pipeline_memcpy_async(staged + threadIdx.x, points + threadIdx.x, sizeof(float3));  // <-
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

int main() {
  stage<<<1, 32>>>();
  cudaDeviceSynchronize();
}
