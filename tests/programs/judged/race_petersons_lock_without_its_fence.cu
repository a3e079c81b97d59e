// Peterson's lock has fences around the section that it guards, but none between raising a flag and looking.
// expect: data-race
// seeds: 1
#include <cstdio>

__managed__ volatile int wants[2], turn;
__managed__ int counter;

__global__ void count() {
  const int me = blockIdx.x, other = 1 - me;
  wants[me] = 1;
  turn = other;
  while (wants[other] != 0 && turn == other) {}
  __threadfence();
  ++counter;  // <-
  __threadfence();
  wants[me] = 0;
}

int main() {
  count<<<2, 1>>>();
  cudaDeviceSynchronize();
  printf("%d\n", counter);
}
