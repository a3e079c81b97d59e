// One block passes a message to another in relaxed atomics, with no release before the flag.
// expect: data-race
#include <cstdio>

__device__ int message, flag, is_wrong;

__global__ void pass() {
  int value = 0;
  if (blockIdx.x == 0) {
    asm volatile("st.relaxed.gpu.u32 [%0], 42;" ::"l"(&message) : "memory");  // <-
    asm volatile("st.relaxed.gpu.u32 [%0], 1;" ::"l"(&flag) : "memory");
    return;
  }
  while (value == 0) asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(&flag) : "memory");
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(&message) : "memory");  // <-
  if (value != 42) is_wrong = 1;
}

int main() {
  pass<<<2, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
