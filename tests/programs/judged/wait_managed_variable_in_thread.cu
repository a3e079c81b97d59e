// A second thread reads a count that a kernel's atomics are still making.
// build: -O2
// expect: missing-wait
#include <cstdio>
#include <thread>

__managed__ int count;
__global__ void tally() { atomicAdd(&count, 1); }

int main() {
  tally<<<1, 64>>>();
  std::thread([] {
    printf("%d\n", count);  // <-
  }).join();
  cudaDeviceSynchronize();
}
