// Peterson's lock needs sequential consistency, and has only acquires and releases.
// expect: data-race
#include <cstdio>

constexpr int pairs = 16;

__device__ int wants[2 * pairs], turns[pairs], counters[pairs];

__global__ void count() {
  const int me = blockIdx.x, other = me ^ 1;
  int* turn = &turns[me / 2];
  __atomic_store_n(&wants[me], 1, __ATOMIC_RELEASE);
  __atomic_store_n(turn, other, __ATOMIC_RELEASE);
  while (__atomic_load_n(&wants[other], __ATOMIC_ACQUIRE) != 0 && __atomic_load_n(turn, __ATOMIC_ACQUIRE) == other) {}
  ++counters[me / 2];  // <-
  __atomic_store_n(&wants[me], 0, __ATOMIC_RELEASE);
}

int main() {
  count<<<2 * pairs, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
