// A lock in the device's memory is never given back. The host's other thread keeps waking, but cannot reach that lock.
// expect: hang
// seeds: 2
#include <chrono>
#include <cstdio>
#include <thread>

__device__ int lock;

__global__ void add(const int* terms, int* sum) {
  while (atomicCAS(&lock, 0, 1) != 0) {}  // <-
  __threadfence();
  *sum += terms[blockIdx.x];
}

int main() {
  std::thread([] {
    for (;;) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }).detach();
  int* cells;
  cudaMallocManaged(&cells, 3 * sizeof(int));
  cells[0] = cells[1] = cells[2] = 0;
  add<<<2, 1>>>(cells, cells + 2);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
