// Each step of an iteration launches the next, which follows all before it.
// expect: clean
// build: -rdc=true -arch=sm_90
// seeds: 1
#include <cstdio>

constexpr int steps = 5000;

__global__ void step(int* from, int* to) {
  *to = *from + 1;
  if (*to < steps) step<<<1, 1, 0, cudaStreamTailLaunch>>>(to, from);
}

int main() {
  int *cells, last = 0;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaMemset(cells, 0, 2 * sizeof(int));
  step<<<1, 1>>>(cells, cells + 1);
  cudaMemcpy(&last, cells, sizeof last, cudaMemcpyDeviceToHost);
  puts(last == steps ? "ok" : "wrong");
}
