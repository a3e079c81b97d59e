// Computing an argument of one child grid launches another, after the first one's shape has been given.
// expect: clean
// build: -rdc=true -arch=sm_90
// seeds: 2
#include <cstdio>

__global__ void count(int* total, int amount) { atomicAdd(total, amount); }

__device__ int count_six(int* total) {
  count<<<2, 3>>>(total, 1);
  return 10;
}

__global__ void parent(int* totals) { count<<<4, 5>>>(totals + 1, count_six(totals)); }

int main() {
  int* totals;
  cudaMallocManaged(&totals, 2 * sizeof(int));
  totals[0] = totals[1] = 0;
  parent<<<1, 1>>>(totals);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  if (totals[0] != 6 || totals[1] != 200) return std::printf("%d %d\n", totals[0], totals[1]), 2;
  std::puts("ok");
}
