// A kernel has paused for a flag, and the host waits for the kernel without setting it.
// expect: hang
#include <unistd.h>

#include <cstdio>

__global__ void await(volatile int* flags) {
  while (flags[0] == 0) {}  // <-
}

int main() {
  int* flags;
  cudaHostAlloc(&flags, 2 * sizeof(int), cudaHostAllocMapped);
  flags[0] = flags[1] = 0;
  await<<<1, 1>>>(flags);
  cudaStreamQuery(nullptr);
  usleep(1000);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
