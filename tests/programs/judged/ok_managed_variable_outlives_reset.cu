// A reset of the device gives a variable its first value again, unless it is managed.
// expect: clean
// seeds: 1
#include <cstdio>

__managed__ int kept = 5;
__device__ int renewed = 5;

__global__ void raise_both() { ++kept, ++renewed; }
__global__ void combine() { kept = 10 * kept + renewed; }

int main() {
  raise_both<<<1, 1>>>();
  cudaDeviceSynchronize();
  cudaDeviceReset();
  combine<<<1, 1>>>();
  puts(cudaDeviceSynchronize() == cudaSuccess && kept == 65 ? "ok" : "wrong");
}
