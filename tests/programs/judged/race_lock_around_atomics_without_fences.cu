// A lock with no fences guards a counter that is read and written with separate atomics.
// expect: data-race
#include <cstdio>

__device__ int lock, counter;

__global__ void count() {
  while (atomicCAS(&lock, 0, 1) != 0) {}
  const int old = atomicOr(&counter, 0);  // <-
  atomicExch(&counter, old + 1);          // <-
  atomicExch(&lock, 0);
}

int main() {
  count<<<6, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
