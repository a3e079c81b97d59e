// A worker says that it sleeps and looks for work once more, with no fence between, so the wake-up can be lost.
// expect: hang
#include <cstdio>

constexpr int pairs = 16;

__device__ volatile int has_work[pairs], sleeps[pairs], wakes[pairs];

__global__ void hand_over() {
  const int pair = blockIdx.x / 2;
  if (blockIdx.x % 2 == 0) {
    sleeps[pair] = 1;
    if (has_work[pair] != 0) return;
    while (wakes[pair] == 0) {}  // <-
  } else {
    has_work[pair] = 1;
    __threadfence();
    if (sleeps[pair] != 0) wakes[pair] = 1;
  }
}

int main() {
  hand_over<<<2 * pairs, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
