// A kernel waits for the host's flag and then writes its result. The host sets the flag, sleeps and reads the result.
// expect: missing-wait
#include <unistd.h>

#include <cstdio>

__global__ void double_when_told(volatile int* go, int* value) {
  while (*go == 0) {}
  __threadfence_system();
  *value *= 2;
}

int main() {
  int *go, *value;
  cudaHostAlloc(&go, sizeof(int), cudaHostAllocMapped);
  cudaHostAlloc(&value, sizeof(int), cudaHostAllocMapped);
  *go = 0;
  double_when_told<<<1, 1>>>(go, value);
  *value = 21;
  __atomic_store_n(go, 1, __ATOMIC_RELEASE);
  usleep(20000);
  printf("%d\n", *value);  // <-
  cudaDeviceSynchronize();
}
