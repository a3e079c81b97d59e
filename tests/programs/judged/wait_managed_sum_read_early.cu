// The host prints a sum that a kernel gathers with atomics, before it waits. The volatile is of shared memory only.
// expect: missing-wait
#include <cstdio>

__global__ void count_threads(int* total) {
  __shared__ volatile int threads;
  if (threadIdx.x != 0) return;
  threads = blockDim.x;
  atomicAdd(total, threads);
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count_threads<<<4, 32>>>(total);
  printf("%d\n", *total);  // <-
  cudaDeviceSynchronize();
}
