// A callback that takes its time holds a kernel back, and the host reads the kernel's result meanwhile.
// expect: missing-wait
#include <unistd.h>

#include <cstdio>

__global__ void set(int* x) { *x = 1; }

int main() {
  int* x;
  cudaMallocManaged(&x, sizeof *x);
  *x = 0;
  cudaLaunchHostFunc(nullptr, [](void*) { usleep(30000); }, nullptr);
  set<<<1, 1>>>(x);
  printf("%d\n", *x);  // <-
  cudaDeviceSynchronize();
}
