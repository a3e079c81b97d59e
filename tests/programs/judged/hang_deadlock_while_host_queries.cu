// A lock in the device's memory is never given back, and the host asks again and again whether the kernel has ended.
// expect: hang
// seeds: 2
#include <cstdio>

__device__ int lock;

__global__ void add(const int* terms, int* sum) {
  while (atomicCAS(&lock, 0, 1) != 0) {}  // <-
  __threadfence();
  *sum += terms[blockIdx.x];
}

int main() {
  int* cells;
  cudaMallocManaged(&cells, 3 * sizeof(int));
  cells[0] = cells[1] = cells[2] = 0;
  add<<<2, 1>>>(cells, cells + 2);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {}
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
