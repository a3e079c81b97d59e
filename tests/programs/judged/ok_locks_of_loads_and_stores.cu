// Peterson's lock and Lamport's bakery, with a fence wherever a store must be seen before a later load.
// expect: clean
#include <cstdio>

constexpr int rounds = 20, bakers = 4;

__device__ volatile int wants[2], turn, choosing[bakers], number[bakers];
__managed__ int counters[2];

__global__ void peterson() {
  const int me = blockIdx.x, other = 1 - me;
  for (int round = 0; round < rounds; ++round) {
    wants[me] = 1;
    __threadfence();
    turn = other;
    __threadfence();
    while (wants[other] != 0 && turn == other) {}
    __threadfence();
    ++counters[0];
    __threadfence();
    wants[me] = 0;
  }
}

__global__ void bakery() {
  const int me = blockIdx.x;
  for (int round = 0; round < rounds; ++round) {
    choosing[me] = 1;
    __threadfence();
    int own = 0;
    for (int other = 0; other < bakers; ++other) {
      const int its = number[other];
      if (its > own) own = its;
    }
    number[me] = ++own;
    __threadfence();
    choosing[me] = 0;
    __threadfence();
    for (int other = 0; other < bakers; ++other) {
      while (choosing[other] != 0) {}
      __threadfence();
      for (int its = number[other]; its != 0 && (its < own || (its == own && other < me));) its = number[other];
    }
    __threadfence();
    ++counters[1];
    __threadfence();
    number[me] = 0;
  }
}

int main() {
  peterson<<<2, 1>>>();
  bakery<<<bakers, 1>>>();
  cudaDeviceSynchronize();
  puts(counters[0] == 2 * rounds && counters[1] == bakers * rounds ? "ok" : "wrong");
}
